import { blocksOf, compareLines, type Line, patchLines } from './lines.ts'

/** One file's change: either both texts, of which a missing one means no such file, or a unified diff. */
export interface DiffFile {
  path: string
  before?: string
  after?: string
  patch?: string
  /** Needed only where the texts do not tell. */
  status?: 'added' | 'modified' | 'deleted'
  /** Why there is no text to show. */
  omitted?: 'binary' | 'oversized'
  /** Set when the file becomes, or stops being, a program that can be run. */
  executable?: boolean
}

export interface ComparedFile extends DiffFile {
  status: NonNullable<DiffFile['status']>
  lines: Line[]
  added: number
  removed: number
}

export type Row =
  | { kind: 'file'; file: ComparedFile }
  | { kind: 'note'; note: 'binary' | 'oversized' | 'noLines' }
  | { kind: 'line'; line: Line }
  | { kind: 'pair'; left?: Line; right?: Line }
  /** `reveals` is empty where a patch does not hold the lines. */
  | { kind: 'gap'; count: number; reveals: Line[] }

const CONTEXT_LINES = 3
const EXPAND_LINES = 20
/** A button in place of so few lines would save nothing. */
const SMALLEST_GAP = 3

export function compareFile(file: DiffFile): ComparedFile {
  const { before, after, patch, omitted } = file
  const lines = omitted ? [] : patch === undefined ? compareLines(before ?? '', after ?? '') : patchLines(patch)
  const bothOrNeither = (before === undefined) === (after === undefined)
  const status = file.status ?? (bothOrNeither ? 'modified' : before === undefined ? 'added' : 'deleted')
  const count = (kind: Line['kind']): number => lines.filter((line) => line.kind === kind).length
  return { ...file, status, lines, added: count('added'), removed: count('removed') }
}

/** The rows below a file's heading. */
export function rowsOf(file: ComparedFile, sideBySide: boolean, revealed: ReadonlySet<Line>): Row[] {
  const { lines } = file
  if (file.omitted || lines.length === 0) return [{ kind: 'note', note: file.omitted ?? 'noLines' }]
  const isShown = (line: Line, index: number): boolean =>
    file.patch !== undefined ||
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
    const skipped = (block[0].before ?? 0) - lastNumber - 1
    if (skipped > 0) rows.push({ kind: 'gap', count: skipped, reveals: [] })
    if (isShown(block[0], position)) {
      fold(false)
      show(block)
    } else folded.push(block[0])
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
