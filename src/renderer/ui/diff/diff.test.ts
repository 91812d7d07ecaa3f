import { createPatch, diffLines } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { LineEdit } from '../../../shared/contract/agents.ts'
import { type Line, patchLines } from './lines.ts'
import { piecesOf } from './pieces.ts'
import { compareFile, rowsOf } from './rows.ts'

const modified = {
  path: 'f',
  status: 'modified',
  binary: false,
  linesAdded: 0,
  linesRemoved: 0,
  beforeBytes: 1,
  afterBytes: 1,
} as const

function compare(before: string, after: string) {
  const at = { beforeStart: 0, afterStart: 0 }
  const edits: LineEdit[] = []
  for (const { added, removed, count } of diffLines(before, after)) {
    if (added || removed) edits.push({ ...at, beforeCount: removed ? count : 0, afterCount: added ? count : 0 })
    if (!added) at.beforeStart += count
    if (!removed) at.afterStart += count
  }
  return compareFile({ ...modified, before, after, edits })
}

const side = (lines: Line[], without: Line['kind']) =>
  lines.flatMap((line) => (line.kind === without ? [] : line.text)).join('')
const marked = (before: string, after: string) =>
  compare(before, after).lines.map((line) => piecesOf(line).flatMap((piece) => (piece.changed ? piece.text : [])))
const numbered = (count: number, edit = (line: string, _index: number) => line) =>
  Array.from({ length: count }, (_, index) => `${edit(`line ${index + 1}`, index + 1)}\n`).join('')

test('the lines shown spell out both texts exactly, and every change has a row', () => {
  const text = fc.array(fc.constantFrom('a\n', 'b\n', 'a\r\n', '\n', '中', 'c\n'), { maxLength: 30 })
  const property = fc.property(text, text, fc.boolean(), (one, other, split) => {
    const file = compare(one.join(''), other.join(''))
    expect([side(file.lines, 'added'), side(file.lines, 'removed')]).toEqual([one.join(''), other.join('')])
    const shown = rowsOf(file, split, new Set()).flatMap((row) =>
      row.kind === 'line' ? [row.line] : row.kind === 'pair' ? [row.left, row.right] : [],
    )
    expect(file.lines.filter((line) => line.kind !== 'same' && !shown.includes(line))).toEqual([])
  })
  fc.assert(property, { seed: 4 })
})

test('marks the words that changed, and in Chinese the characters', () => {
  expect(marked('Be warm and very casual.\n', 'Be warm and strictly formal.\n').map((side) => side.join(''))).toEqual([
    'very casual',
    'strictly formal',
  ])
  expect(marked('说话随意一点。\n', '说话正式一点。\n')).toEqual([['随意'], ['正式']])
  expect(marked('Answer in French.\n', 'Never use tables\n')).toEqual([[], []])
  expect(marked('same\n', 'same\r\n')).toEqual([['LF'], ['CRLF']])
})

test('folds unchanged lines, and opens them twenty at a time', () => {
  const after = numbered(100, (line, number) => (number === 50 ? 'changed' : line))
  const file = compare(numbered(100), after)
  const gaps = (revealed: Line[]) => rowsOf(file, false, new Set(revealed)).filter((row) => row.kind === 'gap')
  expect(gaps([]).map((gap) => gap.count)).toEqual([46, 47])
  expect(gaps(gaps([])[0]!.reveals).map((gap) => gap.count)).toEqual([26, 47])
})

test('says why a file has no lines to show', () => {
  expect(compareFile({ ...modified, edits: [], binary: true }).omitted).toEqual({ why: 'binary', bytes: 1 })
  expect(compareFile({ ...modified, edits: [] }).omitted).toEqual({ why: 'oversized', bytes: 1 })
})

test('reads a unified diff, and shows other text as it is', () => {
  const after = numbered(40, (line, number) => (number % 20 ? line : 'changed')).trimEnd()
  const file = compareFile({ path: 'f', patch: createPatch('f', numbered(40), after) })
  expect(file.lines.filter((line) => line.kind === 'added')).toMatchObject([
    { after: 20, text: 'changed\n', partner: 'line 20\n' },
    { after: 40, text: 'changed' },
  ])
  expect(rowsOf(file, false, new Set()).flatMap((row) => (row.kind === 'gap' ? row.count : []))).toEqual([15, 11])
  expect(patchLines('Binary files differ')).toMatchObject([{ kind: 'same', text: 'Binary files differ' }])
})
