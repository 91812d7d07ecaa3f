import { isUtf8 } from 'node:buffer'
import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { fail } from '../../../shared/errors.ts'
import { realPathOf } from '../../base/paths.ts'
import { presentScratchPath } from '../../base/scratch-path.ts'
import type { Database } from '../../storage/database.ts'
import type { ToolsDeps } from '../deps.ts'
import { runTextJob } from '../worker/run-job.ts'
import { isSame, readEditable, replaceIfUnchanged } from './text-file.ts'

// Version 0.1 stored each edit of a file tool with what undoes it. Its chats still show an Undo button for each.

const UNDO_DAYS = 30

interface Edit {
  chatId: string
  path: string
  /** Both are gzipped. An edit that made the file has no `before`. */
  before: Buffer | null
  after: Buffer
}

const unpack = (bytes: Buffer): Promise<Buffer> => promisify(gunzip)(bytes)

export function editState(db: Database, editId: string): 'applied' | 'undone' | 'gone' {
  const undone = db.prepare('SELECT undone FROM file_edits WHERE id = ?').pluck().get(editId)
  if (undone === undefined) return 'gone'
  return undone ? 'undone' : 'applied'
}

export async function undoEdit({ db, events, home }: ToolsDeps, editId: string): Promise<void> {
  const isUndone = (): boolean => editState(db, editId) === 'undone'
  if (isUndone()) return
  const edit = db
    .prepare('SELECT chat_id chatId, path, gzip_before "before", gzip_after "after" FROM file_edits WHERE id = ?')
    .get(editId) as Edit | undefined
  if (!edit) throw fail('not-found', 'tools.errors.editGone', { days: UNDO_DAYS })
  const path = presentScratchPath(realPathOf(home.workspaces), edit.chatId, edit.path)
  const current = readEditable(path)
  const restored = await without(current, edit.before ? await unpack(edit.before) : undefined, await unpack(edit.after))
  // A second click may have overtaken this one.
  if (isUndone()) return
  if (restored !== 'conflict' && isSame(current, restored))
    throw fail('conflict', 'checkpoints.errors.asBefore', { path })
  if (restored === 'conflict' || !replaceIfUnchanged(path, current, restored)) {
    throw fail('conflict', 'tools.errors.undoConflict', { path })
  }
  db.prepare('UPDATE file_edits SET undone = 1 WHERE id = ?').run(editId)
  events.emit('tools.editUndone', { editId, chatId: edit.chatId })
}

/** What the file holds once the change from `before` to `after` is taken out of it. */
async function without(
  current: Buffer | undefined,
  before: Buffer | undefined,
  after: Buffer,
): Promise<Buffer | undefined | 'conflict'> {
  if (isSame(current, after) || isSame(current, before)) return before
  if (!current || !before || !isUtf8(current)) return 'conflict'
  const merged = await runTextJob('merge', { base: String(after), ours: String(current), theirs: String(before) })
  return merged.conflict ? 'conflict' : Buffer.from(merged.text)
}
