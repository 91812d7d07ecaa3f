import { expect, test } from 'vitest'
import { completionText, triggerAt } from './trigger.ts'

const atEnd = (text: string) => triggerAt(text, text.length)

test.each([
  ['/', 'command', ''],
  ['/com', 'command', 'com'],
  ['/use pd', 'skill', 'pd'],
  ['/drop ', 'active-skill', ''],
  ['look at @src/ma', 'path', 'src/ma'],
  ['看看@报告', 'path', '报告'],
  ['@"My notes/to', 'path', 'My notes/to'],
])('%j completes a %s', (text, kind, query) => {
  expect(atEnd(text)).toMatchObject({ kind, query })
})

test.each(['/usr/bin', 'and/or', '/use pdf merge these', 'me@example.com', '@done ', '@"a b.txt" ', 'x\n/use'])(
  '%j completes nothing',
  (text) => {
    expect(atEnd(text)).toBeUndefined()
  },
)

test('a path with a space is quoted, and a folder stays open', () => {
  const trigger = atEnd('@')!
  expect(['a.txt', 'src/', 'My notes/', 'My notes/a.txt'].map((path) => completionText(trigger, path))).toEqual([
    'a.txt ',
    'src/',
    '"My notes/',
    '"My notes/a.txt" ',
  ])
})
