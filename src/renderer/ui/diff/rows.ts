import type { FileDiff } from '../../../shared/contract/agents.ts'
import { blocksOf, editedLines, type Line, patchLines } from './lines.ts'

/** One file's change, as the core gives it or as a unified diff. */
export type DiffFile = FileDiff | { path: string; patch: string }

export interface ComparedFile extends Pick<FileDiff, 'path' | 'status' | 'executable' | 'linesAdded' | 'linesRemoved'> {
  lines: Line[]
  /** A patch holds only the lines near its changes. */
  partial?: boolean
  /** Why there are no lines, and how large the file is. */
  omitted?: { why: 'binary' | 'oversized'; bytes: number }
}

export type Row =
  | { kind: 'file'; file: ComparedFile }
  | { kind: 'note'; omitted: ComparedFile['omitted'] }
  | { kind: 'line'; line: Line }
  | { kind: 'pair'; left?: Line; right?: Line }
  /** `reveals` is empty where a patch does not hold the lines. */
  | { kind: 'gap'; count: number; reveals: Line[] }

const CONTEXT_LINES = 3
const EXPAND_LINES = 20
/** A button in place of so few lines would save nothing. */
const SMALLEST_GAP = 3

export function compareFile(file: DiffFile): ComparedFile {
  if ('patch' in file) {
    const lines = patchLines(file.patch)
    const count = (kind: Line['kind']): number => lines.filter((line) => line.kind === kind).length
    return {
      ...file,
      status: 'modified',
      lines,
      partial: true,
      linesAdded: count('added'),
      linesRemoved: count('removed'),
    }
  }
  const { before, after, beforeBytes, afterBytes, binary, edits } = file
  const lacksText = (before === undefined && beforeBytes > 0) || (after === undefined && afterBytes > 0)
  if (!lacksText) return { ...file, lines: editedLines(before ?? '', after ?? '', edits) }
  return { ...file, lines: [], omitted: { why: binary ? 'binary' : 'oversized', bytes: afterBytes || beforeBytes } }
}

/** The rows below a file's heading. */
export function rowsOf(file: ComparedFile, sideBySide: boolean, revealed: ReadonlySet<Line>): Row[] {
  const { lines } = file
  if (lines.length === 0) return [{ kind: 'note', omitted: file.omitted }]
  const isShown = (line: Line, index: number): boolean =>
    file.partial ||
    revealed.has(line) ||
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some(({ kind }) => kind !== 'same')
  const split = sideBySide && file.status === 'modified'
  const rows: Row[] = []
  let folded: Line[] = []
  let position = 0
  let lastNumber = 0

  function show(block: Line[]): void {
    if (!split) for (const line of block) rows.push({ kind: 'line', line })
    else for (const pair of pairsOf(block)) rows.push(pair)
  }
  function fold(atEnd: boolean): void {
    const above = rows.length === 0 ? [] : folded.slice(0, EXPAND_LINES)
    const below = atEnd ? [] : folded.slice(-EXPAND_LINES)
    if (folded.length < SMALLEST_GAP) show(folded)
    else
      rows.push({
        kind: 'gap',
        count: folded.length,
        reveals: rows.length === 0 && atEnd ? folded : [...above, ...below],
      })
    folded = []
  }

  for (const block of blocksOf(lines)) {
    const [first] = block as [Line]
    const skipped = (first.before ?? 0) - lastNumber - 1
    if (skipped > 0) rows.push({ kind: 'gap', count: skipped, reveals: [] })
    if (isShown(first, position)) {
      fold(false)
      show(block)
    } else folded.push(first)
    lastNumber = block.findLast((line) => line.before)?.before ?? lastNumber
    position += block.length
  }
  fold(true)
  return rows
}

function pairsOf(block: Line[]): Row[] {
  const left = block.filter((line) => line.kind !== 'added')
  const right = block.filter((line) => line.kind !== 'removed')
  return Array.from({ length: Math.max(left.length, right.length) }, (_, index) => ({
    kind: 'pair',
    left: left[index],
    right: right[index],
  }))
}
