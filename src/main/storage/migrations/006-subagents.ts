export const subagents = `
-- Set for a subagent's chat.
ALTER TABLE chats ADD COLUMN parent_chat_id TEXT COLLATE NOCASE AS (details ->> '$.parent.chatId');
CREATE INDEX chats_children ON chats (parent_chat_id, id) WHERE parent_chat_id IS NOT NULL;

-- The results that set a chat's todo list.
CREATE INDEX messages_todos ON messages (chat_id, id) WHERE in_view AND kind = 'todos';
`
