import fc from 'fast-check'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { sieveFor } from './sieve.ts'

test.each([
  [/INV-\d{5}/, 'inv-12345'],
  [/^export (async )?function/i, 'export const'],
  [/(tea|coffee)+ cups?/, 'milk cups'],
  [/发票号码/, 'invoice number'],
])('%s rules out a file of “%s”', (expression, text) => {
  expect(sieveFor(expression)(Buffer.from(text))).toBe(false)
})

test('no file is ruled out whose text matches, in any encoding', () => {
  const parts = String.raw`a B k 表 é / \. . \s \w \b ^ $ | [^a] [a表] (a|表) (?:aB) (?!a) (?<=a) (?i:b)`.split(' ')
  const quantified = fc.tuple(fc.constantFrom(...parts), fc.constantFrom('', '', '', '?', '*', '+', '{0}', '{2}'))
  const source = fc
    .array(quantified, { minLength: 1, maxLength: 4 })
    .map((all) => all.map(([part, times]) => part + (/^(\\b|[$^|]|\(\?<)/.test(part) ? '' : times)).join(''))
  const text = fc.string({ unit: fc.constantFrom(...'aAbBk\u212A表éÉ/. \u3000'.split('')), maxLength: 12 })
  const encoding = fc.constantFrom('utf8', 'utf16', 'gb18030', 'big5', 'shift_jis', 'windows-1252')
  fc.assert(
    fc.property(source, fc.constantFrom('', 'i'), text, encoding, (source, flags, text, encoding) => {
      const expression = new RegExp(source, flags)
      const bytes = Buffer.from(iconv.encode(`${text}\n`, encoding))
      return !expression.test(iconv.decode(bytes, encoding)) || sieveFor(expression)(bytes)
    }),
    { seed: 20, numRuns: 3000 },
  )
})
