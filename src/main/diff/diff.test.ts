import { applyPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { addBlob, type NewBlobs, type Objects } from '../git/objects.ts'
import { compareFile, unifiedDiff } from './file-diff.ts'
import { lineEdits } from './lines.ts'
import { mergeText } from './merge.ts'

const text = fc
  .array(fc.constantFrom('a\n', 'b\n', '茶\n', '\n', 'c', 'd\n', 'e\n'), { maxLength: 30 })
  .map((parts) => parts.join(''))
const seeded = { seed: 4, numRuns: 400 }

test('a unified diff turns the old text into the new', async () => {
  const roundTrip = async (before: string, after: string) => {
    const blobs: NewBlobs = new Map()
    const entry = (content: string) => ({ mode: '100644', oid: addBlob(blobs, Buffer.from(content)) })
    const objects = { blob: async (oid: string) => blobs.get(oid)! } as Objects
    const patch = unifiedDiff(await compareFile(objects, { path: 'f', before: entry(before), after: entry(after) }))
    expect(applyPatch(before, patch)).toBe(after)
  }
  await fc.assert(fc.asyncProperty(text, text, roundTrip), seeded)
})

test('a diff of 50,000 lines stays exact where lines are rewritten, and whole where they are shuffled', () => {
  const lines = Array.from({ length: 50_000 }, (_, at) => `line ${at}\n`)
  expect(
    lineEdits(
      lines,
      lines.map((line, at) => (at % 2 ? `new ${line}` : line)),
    ),
  ).toHaveLength(25_000)
  expect(lineEdits(lines, lines.toReversed())).toMatchObject([{ beforeCount: 50_000, afterCount: 50_000 }])
})

test('a clean merge keeps every line that either side added and none that either removed', () => {
  const side = fc.array(fc.constantFrom('keep', 'keep', 'keep', 'drop', 'add', 'swap'), { minLength: 6, maxLength: 6 })
  const edit = (name: string, moves: string[]) =>
    moves.flatMap((move, at) => ({ keep: [`${at}`], drop: [], add: [`${at}`, name + at], swap: [name + at] })[move]!)
  const join = (lines: string[]) => lines.map((line) => `${line}\n`).join('')
  fc.assert(
    fc.property(side, side, (a, b) => {
      const [ours, theirs] = [edit('o', a), edit('t', b)]
      const merged = mergeText({
        base: '0\n1\n2\n3\n4\n5\n',
        ours: join(ours),
        theirs: join(theirs),
        keepBothAdditions: true,
      })
      const lines = merged.text.split('\n').filter(Boolean)
      const added = [...ours, ...theirs].filter((line) => /^[ot]/.test(line))
      expect(lines).toEqual(expect.arrayContaining(added))
      if (!merged.conflict)
        expect(lines.sort()).toEqual([...added, ...ours.filter((line) => theirs.includes(line))].sort())
    }),
    seeded,
  )
})

test('line endings, a BOM and the last newline never conflict', () => {
  expect(mergeText({ base: 'a\nb', ours: '\uFEFFA\r\nb\r\n', theirs: 'a\nb\nc' })).toEqual({
    text: '\uFEFFA\r\nb\r\nc\r\n',
    conflict: false,
  })
})

test('a conflict can be settled for one side', () => {
  expect(mergeText({ base: 'a\nb\n', ours: 'x\nb\n', theirs: 'y\nb\nc\n', prefer: 'ours' })).toEqual({
    text: 'x\nb\nc\n',
    conflict: true,
  })
})

test('a long text merges line by line, unless so much of it moved that it is one conflict', () => {
  const lines = Array.from({ length: 20_000 }, (_, at) => (at % 3 ? `line ${at}\n` : '\n'))
  const [base, theirs] = [lines.join(''), `${lines.join('')}end\n`]
  const ours = base.replaceAll('1\n', '1!\n')
  expect(mergeText({ base, ours, theirs })).toEqual({ text: `${ours}end\n`, conflict: false })
  expect(mergeText({ base, ours: lines.toReversed().join(''), theirs }).conflict).toBe(true)
})
