export const tools = `
-- What the user allowed "for this chat". Each is a rule as JSON.
CREATE TABLE chat_grants (
  chat_id TEXT NOT NULL,
  rule TEXT NOT NULL,
  PRIMARY KEY (chat_id, rule)
) STRICT, WITHOUT ROWID;

-- The content that a chat last saw of a file.
CREATE TABLE seen_files (
  chat_id TEXT NOT NULL,
  path TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  PRIMARY KEY (chat_id, path)
) STRICT, WITHOUT ROWID;

-- What undoing an edit needs. A file that the edit created has no text_before.
CREATE TABLE file_edits (
  id TEXT PRIMARY KEY,
  chat_id TEXT NOT NULL,
  path TEXT NOT NULL,
  edited_at INTEGER NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0,
  gzip_before BLOB,
  gzip_after BLOB NOT NULL
) STRICT;
CREATE INDEX file_edits_by_chat ON file_edits (chat_id);
CREATE INDEX file_edits_by_time ON file_edits (edited_at);
`
