import { createPacer } from '../../base/slices.ts'
import { contentOf } from '../../diff/file-diff.ts'
import { mergeText } from '../../diff/merge.ts'
import { addBlob, type Entry, type NewBlobs, type Objects } from '../../git/objects.ts'
import { isRegular, sameEntry, type Snapshot } from '../../git/trees.ts'
import { areaOf } from '../review/risk.ts'
import { textOf } from '../../text/decode.ts'
import type { ProposedFile } from './record.ts'

/** A three-way merge of one file. Nothing where it is not text, or one side deleted what the other changed. */
export async function mergeFile(
  objects: Objects,
  path: string,
  sides: [base: Entry | undefined, current: Entry | undefined, proposed: Entry | undefined],
): Promise<ReturnType<typeof mergeText> | undefined> {
  const isList = ['memory', 'principles', 'persona'].includes(areaOf(path)) && /\.(md|txt)$/i.test(path)
  // Deleting a list takes away the lines that it had then, and leaves those added since.
  if (!isRegular(sides[1]) || !(isRegular(sides[2]) || (isList && !sides[2]))) return undefined
  const texts = []
  for (const entry of sides) texts.push(entry ? textOf(await contentOf(objects, entry)) : '')
  const [base, ours, theirs] = texts
  if (base === undefined || ours === undefined || theirs === undefined) return undefined
  return mergeText({ base, ours, theirs, keepBothAdditions: isList })
}

/** The same changes, made to other files by a three-way merge. Those that are already there drop out. */
export async function rebase(
  deltas: ProposedFile[],
  onto: Snapshot,
  objects: Objects,
  added: NewBlobs,
): Promise<ProposedFile[]> {
  const pace = createPacer()
  const rebased: ProposedFile[] = []
  for (const delta of deltas) {
    await pace()
    const next = await rebaseFile(delta, await onto.file(delta.path), objects, added)
    if (!sameEntry(next.before, next.after)) rebased.push(next)
  }
  return rebased
}

/** The same change, made to `current`. */
export async function rebaseFile(
  { path, before, after, conflict }: ProposedFile,
  current: Entry | undefined,
  objects: Objects,
  added: NewBlobs,
): Promise<ProposedFile> {
  const base = conflict ? conflict.base : before
  const next = { path, before: current, after }
  if (sameEntry(current, base) || sameEntry(current, after)) return next
  if (sameEntry(base, after)) return { ...next, after: current }
  const merged = await mergeFile(objects, path, [base, current, after])
  const mode = (!after || after.mode === base?.mode ? current : after)?.mode
  return merged && mode && !merged.conflict
    ? { ...next, after: { mode, oid: addBlob(added, Buffer.from(merged.text)) } }
    : { ...next, conflict: { base } }
}
