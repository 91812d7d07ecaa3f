export const importedChats = `
-- A row outlives its chat, so that the next import does not bring back what was deleted.
CREATE TABLE imported_chats (
  -- The product, and the chat's id there.
  key TEXT PRIMARY KEY,
  chat_id TEXT NOT NULL,
  -- JSON: pairs of a message's id there and its id here.
  message_ids TEXT NOT NULL
) STRICT;
`
