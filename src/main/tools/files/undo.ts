import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { fail } from '../../../shared/errors.ts'
import { mergeText } from '../../agents/diff/merge.ts'
import type { Core } from '../../core/core.ts'
import type { Database } from '../../sessions/database.ts'
import { realPathOf } from '../paths.ts'
import { readEditable, saveText } from './text-file.ts'

const UNDO_DAYS = 30

interface Edit {
  chatId: string
  path: string
  before: string | null | undefined
  after: string
}

export function recordEdit(db: Database, { chatId, path, before, after }: Edit): string {
  const id = randomUUID()
  const now = Date.now()
  db.prepare('DELETE FROM file_edits WHERE edited_at < ?').run(now - UNDO_DAYS * 86_400_000)
  db.prepare(
    'INSERT INTO file_edits (id, chat_id, path, edited_at, text_before, text_after) VALUES (?, ?, ?, ?, ?, ?)',
  ).run(id, chatId, path, now, before ?? null, after)
  return id
}

export function editState(db: Database, editId: string): 'applied' | 'undone' | 'gone' {
  const undone = db.prepare('SELECT undone FROM file_edits WHERE id = ?').pluck().get(editId)
  if (undone === undefined) return 'gone'
  return undone ? 'undone' : 'applied'
}

export function undoEdit({ db, events }: Core, editId: string): void {
  if (editState(db, editId) === 'undone') return
  const edit = db
    .prepare('SELECT chat_id chatId, path, text_before "before", text_after "after" FROM file_edits WHERE id = ?')
    .get(editId) as Edit | undefined
  if (!edit) throw fail('not-found', 'tools.errors.editGone', { days: UNDO_DAYS })
  restore(edit)
  db.prepare('UPDATE file_edits SET undone = 1 WHERE id = ?').run(editId)
  events.emit('tools.editUndone', { editId, chatId: edit.chatId })
}

function restore({ path, before, after }: Edit): void {
  const conflict = fail('conflict', 'tools.errors.undoConflict', { path })
  if (realPathOf(path) !== path) throw conflict
  const current = readEditable(path)
  if (before == null) {
    if (current !== undefined && current !== after) throw conflict
    return rmSync(path, { force: true })
  }
  if (current === undefined) throw conflict
  if (current === after) return saveText(path, before)
  const merged = mergeText({ base: after, ours: current, theirs: before })
  if (merged.conflict) throw conflict
  saveText(path, merged.text)
}
