import { expect, test } from 'vitest'
import { shorten, shortLine } from './shorten.ts'

test('a text is cut between characters, and only if it is too long', () => {
  expect([shorten('abc', 3), shorten('abcd', 3), shorten('ab😀', 3)]).toEqual(['abc', 'abc…', 'ab…'])
})

test('white space does not count against a line', () => {
  expect([shortLine(` a${'\n'.repeat(99)}b `, 3), shortLine('a b c d e', 3)]).toEqual(['a b', 'a b…'])
})
