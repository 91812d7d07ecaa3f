import { expect, test } from 'vitest'
import { joinText } from './continued-replies.ts'

test.each([
  ['goes straight on', '```sh\necho o', 'ne\n```', '```sh\necho one\n```'],
  ['opens the block again', '```sh\necho o', '```sh\nne\n```', '```sh\necho one\n```'],
  ['also repeats the broken line', '```sh\necho o', '\n```sh\necho one\n```', '```sh\necho one\n```'],
  ['closes the block', '```sh\nls\n', '```\nDone', '```sh\nls\n```\nDone'],
  ['starts another block', '```sh\nls\n```\n', '```js\n1\n```', '```sh\nls\n```\n```js\n1\n```'],
])('a model that %s gives one text', (_, start, rest, whole) => {
  expect(joinText(start, rest)).toBe(whole)
})
