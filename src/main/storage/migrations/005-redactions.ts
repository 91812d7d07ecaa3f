export const redactions = `
-- The chats whose model has been shown a mark in place of a secret, and so might write that mark back.
CREATE TABLE redacted_chats (chat_id TEXT PRIMARY KEY COLLATE NOCASE) STRICT, WITHOUT ROWID;
`
