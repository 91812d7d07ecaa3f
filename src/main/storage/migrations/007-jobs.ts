export const jobs = `
-- Background commands. A row outlives its process, so that the model hears of a job that ended with Prentice.
CREATE TABLE jobs (
  chat_id TEXT NOT NULL COLLATE NOCASE,
  number INTEGER NOT NULL,
  command TEXT NOT NULL,
  ending TEXT, -- JSON, once its process has seen it end
  told INTEGER NOT NULL DEFAULT 0, -- whether the model has heard of that
  PRIMARY KEY (chat_id, number)
) STRICT, WITHOUT ROWID;
`
