import type { FileChange } from '../../../shared/contract/agents.ts'
import { fail } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import { addBlob, type Entry, MODE, type NewBlobs, overlay } from '../../git/objects.ts'
import { isWithin, type Snapshot } from '../../git/trees.ts'
import { MAX_CHANGE_BYTES, MAX_CHANGE_FILES, MAX_FILE_BYTES } from '../limits.ts'
import { createPathResolver } from '../paths.ts'
import { requireText, textOf } from '../../text/decode.ts'
import { encodeLike } from '../../text/encode.ts'

export const tooLarge = (path: string): Error =>
  fail('invalid', 'gate.errors.fileTooLarge', { path, megabytes: MAX_FILE_BYTES / 2 ** 20 })

export function assertChangeFits(files: number, bytes: number): void {
  if (files <= MAX_CHANGE_FILES && bytes <= MAX_CHANGE_BYTES) return
  throw fail('invalid', 'gate.errors.changeTooLarge', {
    files: MAX_CHANGE_FILES,
    megabytes: MAX_CHANGE_BYTES / 2 ** 20,
  })
}

/**
 * What each path holds once the changes are made, in order, to `start`. New content goes into `added`.
 * Deleting one of the `alreadyGone` paths is no error.
 */
export async function resolveChanges(
  start: Snapshot,
  changes: FileChange[],
  added: NewBlobs,
  alreadyGone: string[] = [],
): Promise<Map<string, Entry | undefined>> {
  assertChangeFits(changes.length, 0)
  const resolvePath = createPathResolver(start)
  const pace = createPacer()
  const objects = overlay(start.objects, { blobs: added })
  const results = new Map<string, Entry | undefined>()
  let total = 0
  for (const change of changes) {
    await pace()
    const path = await resolvePath(change.path)
    const entry = results.has(path) ? results.get(path) : await start.file(path)
    if ('delete' in change) {
      const deleted = entry
        ? [path]
        : [
            ...(await start.files(path)).keys(),
            ...[...results.keys(), ...alreadyGone].filter((one) => isWithin(one, path)),
          ]
      if (deleted.length === 0) throw fail('not-found', 'gate.errors.noSuchFile', { path })
      for (const file of deleted) results.set(file, undefined)
      continue
    }
    if ('old_text' in change && !entry) throw fail('not-found', 'gate.errors.nothingToEdit', { path })
    const before = async (): Promise<Buffer> => (entry ? objects.blob(entry.oid) : Buffer.alloc(0))
    const content = 'content' in change ? change.content : edited(path, await before(), change)
    const bytes = Buffer.from(content)
    if (bytes.length > MAX_FILE_BYTES) throw tooLarge(path)
    total += bytes.length
    assertChangeFits(results.size, total)
    const executable = ('content' in change ? change.executable : undefined) ?? entry?.mode === MODE.program
    results.set(path, { mode: executable ? MODE.program : MODE.file, oid: addBlob(added, bytes) })
  }
  return results
}

function edited(
  path: string,
  bytes: Buffer,
  change: Extract<FileChange, { old_text: string } | { append: string }>,
): Buffer {
  const text = requireText(textOf(bytes), path)
  // The model is shown every file with plain line endings.
  const fit = (part: string): string => (text.includes('\r\n') ? part.replace(/\r?\n/g, '\r\n') : part)
  if ('append' in change) {
    const lines = `${/[^\n]$/.test(text) ? '\n' : ''}${change.append.replace(/^[\r\n]+/, '').trimEnd()}\n`
    return encodeLike(bytes, text + fit(lines), path)
  }
  const old = text.includes(change.old_text) ? change.old_text : fit(change.old_text)
  const at = text.indexOf(old)
  if (at < 0 || (old === '' && text !== '')) throw fail('invalid', 'gate.errors.oldTextMissing', { path })
  if (old && text.includes(old, at + 1)) throw fail('invalid', 'gate.errors.oldTextRepeats', { path })
  return encodeLike(bytes, text.slice(0, at) + fit(change.new_text) + text.slice(at + old.length), path)
}
