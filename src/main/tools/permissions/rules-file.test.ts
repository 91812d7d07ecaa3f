import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parsePermissions, withoutRules, withRule } from './rules-file.ts'

test('reads a file as people save it', () => {
  expect(parsePermissions('\uFEFF# 规则\r\n\r\nread:\r\n  - ~/文档\r\nhosts: [Example.COM]\r\ncommands:\r\n')).toEqual([
    { kind: 'read', value: '~/文档' },
    { kind: 'hosts', value: 'example.com' },
  ])
  expect(parsePermissions('# nothing yet\n')).toEqual([])
})

test.each([
  ['comands: [ls]', 'comands'],
  ['read: [docs]', 'read.0: give a full path'],
  ['hosts: [https://example.com]', 'hosts.0: give a host'],
  ['hosts: ["*"]', 'hosts.0: give a host'],
  ['read: [\nwrite: a', 'line 2'],
])('names what is wrong with %j', (text, cause) => expect(() => parsePermissions(text)).toThrow(cause))

test.each(['', '# Mine\n', '# Mine\ncommands: []\n', '# Mine\ncommands:\n', '# Mine\nhosts: [a.com]\n'])(
  'any command goes into %j as one rule and comes out again, and comments stay',
  (before) => {
    const command = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('true', 'a\nhosts: [b.com]', 'a: #b', '...'),
    )
    fc.assert(
      fc.property(command, (text) => {
        fc.pre(text.trim() !== '')
        const rule = { kind: 'commands', value: text.trim() } as const
        const after = withRule(before, rule)
        expect(parsePermissions(after)).toEqual([rule, ...parsePermissions(before)])
        expect(after.includes('# Mine')).toBe(before.includes('# Mine'))
        expect(parsePermissions(withoutRules(after, ({ kind }) => kind === 'commands'))).toEqual(
          parsePermissions(before),
        )
      }),
      { seed: 2, numRuns: 50 },
    )
  },
)
