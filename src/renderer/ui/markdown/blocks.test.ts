import { expect, test } from 'vitest'
import { normaliseMaths, splitBlocks } from './blocks.ts'

test.each([
  ['so $x^2$ and \\(y\\)', 'so $$x^2$$ and $$y$$'],
  ['面积是$a$。', '面积是$$a$$。'],
  ['\\[ a\n\n+ b \\]', '~~~math\na\n\n+ b\n~~~'],
  ['$$E = mc^2$$', '~~~math\nE = mc^2\n~~~'],
])('maths in %j', (written, normal) => {
  expect(normaliseMaths(written)).toBe(normal)
})

test.each(['$5 and $10', 'from $5-$10', '$HOME/$USER', '`$x$`', '```\n$x$ \\(y\\)\n```', '```sh\necho $a$', '\\$x\\$'])(
  'no maths in %j',
  (written) => {
    expect(normaliseMaths(written)).toBe(written)
  },
)

test('earlier blocks stay the same as the text grows', () => {
  const start = '# Title\n\nSome text.\n\n```ts\nlet a'
  expect(splitBlocks(`${start} = 1\n\`\`\`\n\nMore`).slice(0, 2)).toEqual(splitBlocks(start).slice(0, 2))
  expect(splitBlocks(start)[2]).toEqual({ kind: 'code', code: 'let a', language: 'ts' })
})

test.each(
  ['>'.repeat(5000), '- '.repeat(5000), '*a '.repeat(5000), '['.repeat(5000)].map((text) => [text.slice(0, 6), text]),
)('a flood of %j is shown as it is', (_, text) => {
  expect(splitBlocks(text)).toEqual([{ kind: 'plain', text }])
})

test('a long list is still a list', () => {
  expect(splitBlocks('- **bold** and *more*\n'.repeat(2000))).toMatchObject([{ kind: 'prose' }])
})

test('a reference link keeps its definition', () => {
  const [block] = splitBlocks('See [the docs][1].\n\n[1]: https://example.com')
  expect(block).toMatchObject({ source: expect.stringContaining('[1]: https://example.com') })
})
