import { expect, test } from 'vitest'
import type { FileDiff } from './contract/agents.ts'
import { conflictsOf, resolve } from './conflicts.ts'

const place = (current: string, proposed: string) => `<<<<<<< current\n${current}=======\n${proposed}>>>>>>> proposed\n`
const file = (parts: Partial<FileDiff>) => ({ path: 'a.md', before: 'mine', after: 'theirs', ...parts }) as FileDiff

test('settles each place as chosen, in a file saved either way', () => {
  const merged = `${place('a\n', 'b\n')}kept $1\n${place('', 'c $&\n')}${place('d\n', 'e\n')}`
  const choices = ['current', 'proposed', 'both'] as const
  expect(resolve(file({ merged }), choices)).toEqual({ path: 'a.md', content: 'a\nkept $1\nc $&\nd\ne\n' })
  const windows = file({ merged: `\uFEFF${merged.replaceAll('\n', '\r\n')}` })
  expect(resolve(windows, choices)).toMatchObject({ content: '\uFEFFa\r\nkept $1\r\nc $&\r\nd\r\ne\r\n' })
})

test('where one side deletes the file, the choice is between the whole file and none', () => {
  const deleted = file({ after: undefined })
  expect(conflictsOf(deleted)).toEqual([{ current: 'mine', proposed: undefined }])
  expect(resolve(deleted, ['proposed'])).toEqual({ path: 'a.md', delete: true })
  expect(resolve(deleted, ['current'])).toEqual({ path: 'a.md', content: 'mine' })
})
