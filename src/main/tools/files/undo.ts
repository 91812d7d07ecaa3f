import { randomUUID } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { promisify } from 'node:util'
import { constants, gunzip, gzip } from 'node:zlib'
import { fail } from '../../../shared/errors.ts'
import type { Database } from '../../storage/database.ts'
import type { ToolsDeps } from '../deps.ts'
import { runTextJob } from '../worker/run-job.ts'
import { isSame, readEditable, replaceIfUnchanged } from './text-file.ts'

const UNDO_DAYS = 30

interface Edit {
  chatId: string
  path: string
  /** Nothing if the edit made the file. */
  before: Buffer | undefined
  after: Buffer
}

const pack = (bytes: Buffer): Promise<Buffer> => promisify(gzip)(bytes, { level: constants.Z_BEST_SPEED })
const unpack = (bytes: Buffer): Promise<Buffer> => promisify(gunzip)(bytes)

/** Makes the edit once what undoes it is stored. Gives its id, or nothing if the file has changed meanwhile. */
export async function applyUndoably(db: Database, { chatId, path, before, after }: Edit): Promise<string | undefined> {
  const packed = await Promise.all([before ? pack(before) : null, pack(after)])
  const id = randomUUID()
  const now = Date.now()
  db.prepare('DELETE FROM file_edits WHERE edited_at < ?').run(now - UNDO_DAYS * 86_400_000)
  db.prepare(
    'INSERT INTO file_edits (id, chat_id, path, edited_at, gzip_before, gzip_after) VALUES (?, ?, ?, ?, ?, ?)',
  ).run(id, chatId, path, now, ...packed)
  await nextTurn()
  return replaceIfUnchanged(path, before, after) ? id : undefined
}

export function editState(db: Database, editId: string): 'applied' | 'undone' | 'gone' {
  const undone = db.prepare('SELECT undone FROM file_edits WHERE id = ?').pluck().get(editId)
  if (undone === undefined) return 'gone'
  return undone ? 'undone' : 'applied'
}

export async function undoEdit({ db, events }: ToolsDeps, editId: string): Promise<void> {
  const isUndone = (): boolean => editState(db, editId) === 'undone'
  if (isUndone()) return
  const edit = db
    .prepare('SELECT chat_id chatId, path, gzip_before "before", gzip_after "after" FROM file_edits WHERE id = ?')
    .get(editId) as (Omit<Edit, 'before'> & { before: Buffer | null }) | undefined
  if (!edit) throw fail('not-found', 'tools.errors.editGone', { days: UNDO_DAYS })
  const { chatId, path } = edit
  const current = readEditable(path)
  const restored = await without(current, edit.before ? await unpack(edit.before) : undefined, await unpack(edit.after))
  // A second click may have overtaken this one.
  if (isUndone()) return
  if (restored === 'conflict' || !replaceIfUnchanged(path, current, restored)) {
    throw fail('conflict', 'tools.errors.undoConflict', { path })
  }
  db.prepare('UPDATE file_edits SET undone = 1 WHERE id = ?').run(editId)
  events.emit('tools.editUndone', { editId, chatId })
}

/** What the file holds once the change from `before` to `after` is taken out of it. */
async function without(
  current: Buffer | undefined,
  before: Buffer | undefined,
  after: Buffer,
): Promise<Buffer | undefined | 'conflict'> {
  if (isSame(current, after) || isSame(current, before)) return before
  if (!current || !before) return 'conflict'
  const merged = await runTextJob('merge', { base: String(after), ours: String(current), theirs: String(before) })
  return merged.conflict ? 'conflict' : Buffer.from(merged.text)
}
