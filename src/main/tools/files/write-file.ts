import { sha256 } from '../../base/sha256.ts'
import { refuseUnwritable, requireRead, requireWrite, targetOf } from '../permissions/file-access.ts'
import type { ToolContext, ToolResult } from '../../base/tool.ts'
import { tooLarge } from '../../documents/too-large.ts'
import { encodeLike } from '../../text/encode.ts'
import type { Toolbox } from '../toolbox.ts'
import { writeUndoably } from '../undoable.ts'
import { runTextJob } from '../worker/run-job.ts'
import { missingFile } from './missing.ts'
import { MAX_EDIT_BYTES, markSeen, seenOf } from './seen.ts'
import type { Change } from './text-edits.ts'
import { editableText, isSame, readEditable, replaceIfUnchanged } from './text-file.ts'

/** Both `write_file` and `edit_file`. */
export async function changeFile(
  toolbox: Toolbox,
  { path: given, ...change }: { path: string } & Change,
  context: ToolContext,
): Promise<ToolResult> {
  const { db, secrets } = toolbox.deps
  // A subagent has seen only what it read itself.
  const chatId = context.subagentId ?? context.chatId
  const target = targetOf(toolbox.deps, given, context)
  const { path, name, places } = target
  const isWhole = 'content' in change
  const stale = (): Error => new Error(`${name} has changed since you read it. Read it again first.`)
  refuseUnwritable(target)

  const seen = seenOf(db, chatId, path)
  // Whether `old_text` matches tells what a file says, so an edit is a read too.
  if (!isWhole && !seen) await requireRead(toolbox, target, context)
  const before = readEditable(path)
  if (!before && !isWhole) throw missingFile(path, places.cwd)
  if (before && seen && seen.hash !== (await sha256(before))) throw stale()
  const text = editableText(before, name)
  const isUnread = Boolean(before?.length) && (!seen || seen.lines !== undefined)
  if (isWhole && isUnread && text !== change.content) {
    if (!seen) await requireRead(toolbox, target, context)
    const what = target.isLookAlike ? 'exists, under a name that looks the same' : 'already exists'
    const rest = seen?.lines ? `Read the rest of it, from offset ${seen.lines + 1},` : 'Read it'
    throw new Error(`${name} ${what}. ${rest} before you replace it, or change a part of it with edit_file.`)
  }
  const shown = secrets.redact(text)
  if (isWhole && shown !== text) {
    throw new Error('This file holds a secret that is hidden from you, which a rewrite would lose. Use edit_file.')
  }

  const rewritten = await runTextJob('rewrite', { before: text, ...change })
  const after = encodeLike(before, rewritten, name)
  if (after.length > MAX_EDIT_BYTES) throw tooLarge(name, MAX_EDIT_BYTES)
  if (isSame(before, after)) {
    if (isWhole && !seen) await requireRead(toolbox, target, context)
    return { text: `${name} already has that content.` }
  }

  const { patch, added, removed } = await runTextJob('patch', { name, before: shown, after: secrets.redact(rewritten) })
  await requireWrite(toolbox, { ...target, patch, isNew: !before }, context)
  context.signal.throwIfAborted()
  if (!(await writeUndoably(toolbox, path, context, () => replaceIfUnchanged(path, before, after)))) throw stale()
  // An edit shows the model no more of the file than it had read.
  markSeen(db, chatId, path, { hash: await sha256(after), lines: isUnread && !isWhole ? 0 : undefined })
  return {
    text: before ? `Changed ${name} (+${added} -${removed} lines).` : `Created ${name} (${added} lines).`,
    path,
    card: { kind: 'file', path, created: !before, patch },
  }
}
