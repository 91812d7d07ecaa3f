export const routines = `
-- What this computer knows of a routine. The routine itself is a file of its agent.
CREATE TABLE routines (
  agent_id TEXT NOT NULL,
  name TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (agent_id, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE routine_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id TEXT NOT NULL,
  name TEXT NOT NULL,
  chat_id TEXT NOT NULL COLLATE NOCASE REFERENCES chats (id) ON DELETE CASCADE,
  outcome TEXT NOT NULL,
  ended_at INTEGER,
  -- 1 while there is news of it that no window has shown.
  untold INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;
CREATE INDEX routine_runs_by_routine ON routine_runs (agent_id, name);
CREATE INDEX routine_runs_by_chat ON routine_runs (chat_id, outcome, ended_at);
CREATE INDEX routine_runs_running ON routine_runs (id) WHERE outcome = 'running';
CREATE INDEX routine_runs_untold ON routine_runs (id) WHERE untold;
`
