export const agents = `
-- The last approved commit of each agent, and the journal of a step that is under way.
CREATE TABLE agent_heads (
  agent_id TEXT PRIMARY KEY,
  commit_id TEXT NOT NULL,
  ref TEXT NOT NULL,
  step TEXT
) STRICT;

-- An index of git's history, rebuilt whenever it is missing. Parents come before their children.
CREATE TABLE agent_versions (
  agent_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  commit_id TEXT NOT NULL,
  parents TEXT NOT NULL,
  summary TEXT NOT NULL,
  time TEXT NOT NULL,
  author TEXT NOT NULL,
  risk TEXT,
  proposed_by TEXT,
  PRIMARY KEY (agent_id, seq),
  UNIQUE (agent_id, commit_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE proposals (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL,
  status TEXT NOT NULL,
  intent TEXT NOT NULL,
  chat_id TEXT,
  message_id INTEGER,
  commit_id TEXT,
  -- Whether the chat's model has been told the outcome.
  heard INTEGER NOT NULL DEFAULT 0,
  record TEXT NOT NULL
) STRICT;
CREATE INDEX proposals_by_status ON proposals (agent_id, status);
CREATE INDEX proposals_by_commit ON proposals (commit_id) WHERE commit_id IS NOT NULL;
CREATE INDEX proposals_unheard ON proposals (chat_id) WHERE heard = 0;

-- Content that git does not hold yet, by its git object id.
CREATE TABLE proposal_blobs (
  proposal_id TEXT NOT NULL REFERENCES proposals ON DELETE CASCADE,
  oid TEXT NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (proposal_id, oid)
) STRICT;

CREATE TABLE api_tokens (
  sha256 TEXT PRIMARY KEY,
  role TEXT NOT NULL,
  created_at TEXT NOT NULL
) STRICT;
`
