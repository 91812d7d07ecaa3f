import type { Version } from '../../shared/contract/agents.ts'
import type { Origin } from '../../shared/contract/evidence.ts'
import type { Gate } from '../agents/gate.ts'
import { readFile } from '../agents/read.ts'
import { findVersion, parentsByCommit, withHistory } from '../agents/store/history.ts'
import { createPacer } from '../base/slices.ts'
import { contentOf } from '../diff/file-diff.ts'
import type { Entry } from '../git/objects.ts'
import type { ScratchRepository } from '../git/scratch-repository.ts'
import { isFolder, sameEntry } from '../git/trees.ts'
import { textOf } from '../text/decode.ts'

const linesOf = (text = ''): string[] => text.replace(/^\uFEFF/, '').split(/\r?\n/)
const trimmed = (lines: string[]): Set<string> => new Set(lines.map((line) => line.trim()).filter(Boolean))

/**
 * The change that put each line of a file there. Lines are followed by their text, so one that is only moved, or is
 * saved with other line ends, keeps its origin.
 */
export async function originsOf(
  gate: Gate,
  where: { agentId: string; path: string; commit?: string },
): Promise<Origin[]> {
  const { agentId } = where
  const { path, commit, text } = await readFile(gate, where)
  const lines = linesOf(text?.trimEnd())
  const graph = await withHistory(gate, agentId, (agent) => parentsByCommit(gate, agent))
  const written = await gate
    .repository(agentId)
    .readMany((scratch) => traceLines(scratch, graph, { path, commit, lines: trimmed(lines) }))
  const found = new Map<string, Version>()
  await withHistory(gate, agentId, async (agent) => {
    for (const [oid, own] of written) {
      const version = await findVersion(gate, agent, oid)
      for (const line of own) found.set(line, version)
    }
  })

  const origins: Origin[] = []
  for (const line of lines) {
    const previous = origins.at(-1)
    // A blank line goes with the line above it.
    const version = found.get(line.trim()) ?? previous?.version
    if (previous && previous.version === version) previous.lines.push(line)
    else if (version) origins.push({ lines: [line], version })
  }
  return origins
}

/**
 * The lines that each commit wrote. As in `git blame`, a version hands each line on to a parent that has it, and wrote
 * those that are left.
 */
async function traceLines(
  { objects, follow }: ScratchRepository,
  graph: Map<string, string[]>,
  { path, ...start }: { path: string; commit: string; lines: Set<string> },
): Promise<Map<string, Set<string>>> {
  const entriesAt = follow([path])
  const entryAt = (commit: string): Entry | undefined => entriesAt(commit).get(path)
  const open = new Map([[start.commit, { entry: entryAt(start.commit), lines: start.lines }]])
  const written = new Map<string, Set<string>>()
  const pace = createPacer()
  for (const [commit, parentIds] of graph) {
    const here = open.get(commit)
    if (!here) continue
    open.delete(commit)
    await pace()
    const parents = parentIds.map((oid) => ({ oid, entry: entryAt(oid) }))
    const same = parents.find(({ entry }) => sameEntry(entry, here.entry))
    let left = here.lines
    for (const { oid, entry } of same ? [same] : parents) {
      if (isFolder(entry)) continue
      const added = same
        ? new Set<string>()
        : left.difference(trimmed(linesOf(textOf(await contentOf(objects, entry)))))
      const older = added.size > 0 ? left.difference(added) : left
      if (older.size > 0) open.set(oid, { entry, lines: open.get(oid)?.lines.union(older) ?? older })
      left = added
    }
    if (left.size > 0) written.set(commit, left)
  }
  return written
}
