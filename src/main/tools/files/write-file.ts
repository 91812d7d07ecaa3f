import { shownPath } from '../paths.ts'
import { refuseUnwritable, requireRead, requireWrite } from '../permissions/file-access.ts'
import { locate, placesOf } from '../permissions/places.ts'
import type { ToolContext, ToolResult } from '../service.ts'
import { tooLarge } from '../too-large.ts'
import type { Toolbox } from '../toolbox.ts'
import { missingFile } from './missing.ts'
import { patchOf } from './patch.ts'
import { hasBeenSeen, hasChangedSinceSeen, MAX_EDIT_BYTES, markSeen } from './seen.ts'
import { inStyleOf, type Replacement, replaceExactly } from './text-edits.ts'
import { readEditable, saveText } from './text-file.ts'
import { recordEdit } from './undo.ts'

export function writeFile(
  toolbox: Toolbox,
  { path, content }: { path: string; content: string },
  context: ToolContext,
): Promise<ToolResult> {
  return change(toolbox, path, context, (before = '') => {
    if (toolbox.core.secrets.redact(before) !== before) {
      throw new Error('This file holds a secret that is hidden from you, which a rewrite would lose. Use edit_file.')
    }
    return inStyleOf(before, content)
  })
}

export async function editFile(
  toolbox: Toolbox,
  args: Replacement & { path: string },
  context: ToolContext,
): Promise<ToolResult> {
  const places = placesOf(toolbox.core, context)
  const path = locate(args.path, places)
  refuseUnwritable({ path, places })
  // Whether `old_text` matches tells what a file says, so an edit is a read too.
  if (!hasBeenSeen(toolbox.core.db, context.chatId, path)) await requireRead(toolbox, { path, places }, context)
  return change(toolbox, path, context, (before) => {
    if (before === undefined) throw missingFile(path, places.cwd)
    return replaceExactly(before, args)
  })
}

async function change(
  toolbox: Toolbox,
  given: string,
  context: ToolContext,
  rewrite: (before: string | undefined) => string,
): Promise<ToolResult> {
  const { core } = toolbox
  const { chatId } = context
  const places = placesOf(core, context)
  const path = locate(given, places)
  const name = shownPath(path, places.cwd)
  refuseUnwritable({ path, places })

  const stale = (): Error => new Error(`${name} has changed since you read it. Read it again first.`)
  const before = readEditable(path)
  const isNew = before === undefined
  if (!isNew && hasChangedSinceSeen(core.db, { chatId, path, content: before })) throw stale()
  const after = rewrite(before).toWellFormed()
  if (after === before) return { text: `${name} already has that content.` }
  if (Buffer.byteLength(after) > MAX_EDIT_BYTES) throw tooLarge(name, MAX_EDIT_BYTES)

  const { patch, added, removed } = patchOf(name, core.secrets.redact(before ?? ''), core.secrets.redact(after))
  await requireWrite(toolbox, { path, places, patch, isNew }, context)
  // The user may have taken minutes to answer.
  if (locate(given, places) !== path || readEditable(path) !== before) throw stale()

  const editId = core.db.transaction(() => {
    const id = recordEdit(core.db, { chatId, path, before, after })
    markSeen(core.db, { chatId, path, content: after })
    saveText(path, after)
    return id
  })()
  return {
    text: isNew ? `Created ${name} (${added} lines).` : `Changed ${name} (+${added} -${removed} lines).`,
    card: { kind: 'file', path, created: isNew, patch, editId },
  }
}
