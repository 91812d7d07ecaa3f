// Times are milliseconds since 1970. What queries need is a column; the rest is JSON, which can gain keys freely.
export const chats = `
CREATE TABLE chats (
  id TEXT PRIMARY KEY COLLATE NOCASE,
  title TEXT NOT NULL DEFAULT '',
  agent_id TEXT NOT NULL,
  pinned INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  deleted_at INTEGER,
  -- Set during a turn. Found set while nobody holds the chat's lock, it means that the turn was interrupted.
  running INTEGER NOT NULL DEFAULT 0,
  -- Grows with every write to any chat, so that a process can find what the others changed.
  revision INTEGER NOT NULL DEFAULT 0,
  writer TEXT,
  details TEXT NOT NULL
) STRICT;
CREATE INDEX chats_listed ON chats (pinned DESC, updated_at DESC) WHERE deleted_at IS NULL;
CREATE INDEX chats_deleted ON chats (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX chats_revised ON chats (revision);

-- A chat is a tree of permanent messages. Temporary ones hang from it as leaves.
CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  chat_id TEXT NOT NULL COLLATE NOCASE REFERENCES chats ON DELETE CASCADE,
  -- The permanent message before this one, or 0.
  parent_id INTEGER NOT NULL,
  -- Marks the branch in view, so that reading it is a range scan.
  in_view INTEGER NOT NULL DEFAULT 1,
  role TEXT NOT NULL,
  kind TEXT,
  keep_context INTEGER NOT NULL,
  pinned INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  -- The chat's skills from this message on, where it changed them.
  skill_state TEXT,
  details TEXT NOT NULL,
  content TEXT NOT NULL
) STRICT;
CREATE INDEX messages_children ON messages (chat_id, parent_id, keep_context);
CREATE INDEX messages_in_view ON messages (chat_id, id) WHERE in_view;
CREATE INDEX messages_points ON messages (chat_id, id) WHERE in_view AND kind IN ('summary', 'clear');
CREATE INDEX messages_clears ON messages (chat_id, id) WHERE in_view AND kind = 'clear';
CREATE INDEX messages_skill_states ON messages (chat_id, id) WHERE in_view AND skill_state IS NOT NULL;
CREATE INDEX messages_pinned ON messages (chat_id, id) WHERE in_view AND pinned;
CREATE INDEX messages_temporary ON messages (chat_id) WHERE NOT keep_context;

CREATE TABLE attachments (
  id TEXT PRIMARY KEY,
  chat_id TEXT NOT NULL COLLATE NOCASE REFERENCES chats ON DELETE CASCADE,
  name TEXT NOT NULL,
  size INTEGER NOT NULL,
  -- An image has a media type and bytes; a document has the text drawn from it.
  media_type TEXT,
  text TEXT,
  bytes BLOB
) STRICT;
CREATE INDEX attachments_by_chat ON attachments (chat_id);

-- The attachments that no message holds yet. Only these are ever deleted before their chat.
CREATE TABLE unsent_attachments (
  id TEXT PRIMARY KEY REFERENCES attachments ON DELETE CASCADE,
  added_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What the user typed that is not in the transcript yet: one draft, and the messages queued behind a turn.
CREATE TABLE unsent_messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  chat_id TEXT NOT NULL COLLATE NOCASE REFERENCES chats ON DELETE CASCADE,
  queued INTEGER NOT NULL,
  attachments TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX unsent_by_chat ON unsent_messages (chat_id, queued);

CREATE TABLE last_requests (
  chat_id TEXT PRIMARY KEY COLLATE NOCASE REFERENCES chats ON DELETE CASCADE,
  sent_at INTEGER NOT NULL,
  json TEXT NOT NULL
) STRICT;

CREATE TABLE recent_skills (
  agent_id TEXT NOT NULL,
  name TEXT NOT NULL,
  used_at INTEGER NOT NULL,
  PRIMARY KEY (agent_id, name)
) STRICT;

-- Derived from the messages up to indexed_through. To rebuild it, empty it and set that to 0.
CREATE VIRTUAL TABLE message_search USING fts5 (
  text, chat, content = '', contentless_delete = 1, prefix = '3 4 5', tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TABLE message_search_progress (indexed_through INTEGER NOT NULL) STRICT;
INSERT INTO message_search_progress VALUES (0);
`
