import { mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { failureOf } from '../../../shared/errors.ts'
import type { Log } from '../../base/log.ts'
import { type Database, openDatabase } from '../../storage/database.ts'

// It is a database of its own because it holds copies of any file, secrets among them, and so stays out of backups.
const MIGRATIONS = [
  `
-- File contents and folder listings, by SHA-256. One with no bytes here is a file in objects/.
CREATE TABLE contents (id TEXT PRIMARY KEY, size INTEGER NOT NULL, bytes BLOB) STRICT;
CREATE INDEX contents_outside ON contents (size) WHERE bytes IS NULL;

-- The latest scan of each folder. The root is JSON, and leads to the listings.
CREATE TABLE snapshots (path TEXT PRIMARY KEY, chat_id TEXT NOT NULL, used_at INTEGER NOT NULL, root TEXT NOT NULL) STRICT;

CREATE TABLE turns (
  id TEXT PRIMARY KEY,
  chat_id TEXT NOT NULL COLLATE NOCASE,
  number INTEGER NOT NULL,
  message_id INTEGER NOT NULL,
  reply_id INTEGER NOT NULL,
  folder TEXT NOT NULL,
  changed_at INTEGER NOT NULL,
  undone_at INTEGER,
  interrupted INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX turns_by_chat ON turns (chat_id, number);

CREATE TABLE changes (
  turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
  path TEXT NOT NULL,
  -- What the turn did, as JSON.
  steps TEXT NOT NULL,
  -- What the latest Undo or Redo did. The next one reverses that, and so leaves alone what was merged in.
  restored TEXT,
  -- What an Undo or Redo is about to do. Found set, it means that its process was killed.
  planned TEXT,
  undone INTEGER NOT NULL DEFAULT 0,
  -- The value of undone that the model last heard of.
  told INTEGER NOT NULL DEFAULT 0,
  skipped TEXT,
  -- Set until the owner keeps it: the instruction file, or the folder of the skill, that this is part of.
  guidance TEXT,
  PRIMARY KEY (turn_id, path)
) STRICT;
CREATE INDEX changes_planned ON changes (turn_id) WHERE planned IS NOT NULL;
CREATE INDEX changes_untold ON changes (turn_id) WHERE undone != told;
CREATE INDEX changes_unreviewed ON changes (turn_id) WHERE guidance IS NOT NULL AND NOT undone;

-- Tool calls that are running, or whose process was killed, with the snapshots taken before them.
CREATE TABLE calls (id TEXT PRIMARY KEY, started_at INTEGER NOT NULL, alive_at INTEGER NOT NULL, details TEXT NOT NULL) STRICT;

-- What was recorded for others while a call ran, and so is not that call's doing.
CREATE TABLE overlaps (
  call_id TEXT NOT NULL REFERENCES calls ON DELETE CASCADE,
  path TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  step TEXT NOT NULL
) STRICT;
CREATE INDEX overlaps_by_call ON overlaps (call_id);

CREATE TABLE upkeep (pruned_at INTEGER NOT NULL) STRICT;
INSERT INTO upkeep VALUES (unixepoch() * 1000);
`,
  `
-- Some of its changes were found by comparing a folder before and after a call, which cannot tell who made them.
ALTER TABLE turns ADD by_command INTEGER NOT NULL DEFAULT 0;
`,
]

export function databaseIn(folder: string): string {
  return join(folder, 'checkpoints.db')
}

export function openCheckpointsDatabase(folder: string, log: Log): Database {
  try {
    return open(folder)
  } catch (error) {
    if (failureOf(error).key !== 'system.databaseDamaged') throw error
    // Every turn looks into the store, so a damaged one would stop every chat.
    log.error('The undo store is damaged, and starts afresh', error)
    const file = databaseIn(folder)
    renameSync(file, `${file}.damaged`)
    for (const side of ['wal', 'shm']) rmSync(`${file}-${side}`, { force: true })
    return open(folder)
  }
}

function open(folder: string): Database {
  mkdirSync(join(folder, 'objects'), { recursive: true, mode: 0o700 })
  const db = openDatabase(databaseIn(folder), MIGRATIONS)
  // What is dropped must leave the file's bytes too.
  db.pragma('secure_delete = ON')
  return db
}
