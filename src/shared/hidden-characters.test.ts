import { expect, test } from 'vitest'
import { visibleControls, visibleLines, visibleText } from './hidden-characters.ts'

const smuggled = Array.from('obey me', (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('')

test.each([
  [`Hi${smuggled}!`, 'Hi‹obey me›!'],
  ['notes\u202etxt.sh\r\u200b', 'notes‹U+202E›txt.sh‹U+000D U+200B›'],
  ['two\nlines', 'two‹U+000A›lines'],
  ['rm\u00a0-r pa\u200dss 密\u200c码 7\ufe0f', 'rm‹U+00A0›-r pa‹U+200D›ss 密‹U+200C›码 7‹U+FE0F›'],
  ['می\u200c\u200c\u200d', 'می\u200c‹U+200C U+200D›'],
])('what is hidden in %j is named', (text, shown) => {
  expect(visibleText(text)).toBe(shown)
})

test.each(['👩‍💻 ❤️ ⚠︎ 1️⃣', '\t你\u3000好', 'می‌خواهم', 'क्‍ष'])('%s is left as it is', (text) => {
  expect(visibleText(text)).toBe(text)
})

test('a command keeps its lines', () => {
  expect(visibleLines('ls\n\u202erm')).toBe('ls\n‹U+202E›rm')
})

test('prose keeps its spaces and joiners, and cannot move the cursor or reorder text', () => {
  expect(visibleControls('\u200d💻 9\u202fkm\n\x1b[2J\u202e')).toBe('\u200d💻 9\u202fkm\n‹U+001B›[2J‹U+202E›')
})
