import type { ChangedFile, FileDiff } from '../../shared/contract/agents.ts'
import { createPacer } from '../base/slices.ts'
import { type Entry, MODE, type Objects } from '../git/objects.ts'
import type { Delta } from '../git/trees.ts'
import { textOf } from '../text/decode.ts'
import { splitLines } from '../../shared/lines.ts'
import { addedBy, countLines, lineEdits } from './lines.ts'
import { formatHunks } from './unified.ts'

/** A larger file is shown as binary: nobody reviews it by lines. */
const MAX_DIFF_BYTES = 10 * 1024 * 1024

/** A file's change with its content read. */
export interface Compared {
  delta: Delta
  diff: FileDiff
  beforeLines: string[]
  afterLines: string[]
  afterBytes?: Buffer
}

export async function contentOf(objects: Objects, entry: Entry | undefined): Promise<Buffer | undefined> {
  return entry && (entry.mode === MODE.submodule ? Buffer.from(entry.oid) : objects.blob(entry.oid))
}

export async function compareFile(objects: Objects, delta: Delta & { conflict?: object }): Promise<Compared> {
  const sides = [await contentOf(objects, delta.before), await contentOf(objects, delta.after)]
  const texts = sides.map((bytes) => (bytes && bytes.length <= MAX_DIFF_BYTES ? textOf(bytes) : undefined))
  const binary = sides.some((bytes, side) => bytes && texts[side] === undefined)
  const [before, after] = binary ? [] : texts
  const [beforeLines, afterLines] = [splitLines(before ?? ''), splitLines(after ?? '')]
  const edits = lineEdits(beforeLines, afterLines)
  const { added, removed } = countLines(edits)
  const executable = delta.after?.mode === MODE.program
  const diff: FileDiff = {
    path: delta.path,
    status: !delta.before ? 'added' : delta.after ? 'modified' : 'deleted',
    binary,
    linesAdded: added,
    linesRemoved: removed,
    ...(delta.after && executable !== (delta.before?.mode === MODE.program) && { executable }),
    ...(delta.conflict && { conflict: true }),
    before,
    after,
    beforeBytes: sides[0]?.length ?? 0,
    afterBytes: sides[1]?.length ?? 0,
    edits,
  }
  return { delta, diff, beforeLines, afterLines, afterBytes: sides[1] }
}

export async function compareFiles(objects: Objects, deltas: Delta[]): Promise<Compared[]> {
  const pace = createPacer()
  const compared = []
  for (const delta of deltas) {
    await pace()
    compared.push(await compareFile(objects, delta))
  }
  return compared
}

export function summaryOf({ diff }: Compared): ChangedFile {
  const { before: _1, after: _2, beforeBytes: _3, afterBytes: _4, edits: _5, ...summary } = diff
  return summary
}

export const linesAddedIn = ({ diff, afterLines }: Compared): string[] =>
  diff.edits.flatMap((edit) => addedBy(edit, afterLines))

/** In the form that `git apply` reads. Without `positions`, it is the same wherever in the file the change falls. */
export function unifiedDiff({ delta, diff, beforeLines, afterLines }: Compared, { positions = true } = {}): string {
  const { path, before, after } = delta
  const out = [`diff --git a/${path} b/${path}\n`]
  if (!before) out.push(`new file mode ${after?.mode}\n`)
  else if (!after) out.push(`deleted file mode ${before.mode}\n`)
  else if (before.mode !== after.mode) out.push(`old mode ${before.mode}\nnew mode ${after.mode}\n`)
  const [from, to] = [before ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null']
  if (diff.binary) {
    const [old, fresh] = [before, after].map((entry) => entry?.oid ?? '0'.repeat(40))
    out.push(`index ${old}..${fresh}\nBinary files ${from} and ${to} differ\n`)
  }
  if (diff.edits.length > 0) out.push(`--- ${from}\n+++ ${to}\n`)
  return out.join('') + formatHunks(beforeLines, afterLines, diff.edits, { positions })
}
