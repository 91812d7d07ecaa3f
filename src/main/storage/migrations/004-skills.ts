export const skills = `
-- Trust stays on this machine, outside the agent's repository, so that it never travels with an agent.
CREATE TABLE skill_trust (
  id INTEGER PRIMARY KEY,
  folder TEXT NOT NULL,
  hash TEXT NOT NULL,
  needs TEXT NOT NULL, -- JSON: {hosts, paths, secrets}
  files TEXT NOT NULL, -- JSON: SHA-256 by path
  trusted_at INTEGER NOT NULL,
  UNIQUE (folder, hash)
) STRICT;

-- What a skill's code said that its tools are, so that selecting it again starts no process.
CREATE TABLE skill_tools (
  folder TEXT PRIMARY KEY,
  hash TEXT NOT NULL,
  tools TEXT NOT NULL -- JSON: [{name, description, parameters}]
) STRICT;
`
