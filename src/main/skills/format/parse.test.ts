import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeText } from '../../text/decode.ts'
import { parseSkill } from './parse.ts'

const read = (frontmatter: string, body = 'Body.') => parseSkill(`---\n${frontmatter}\n---\n${body}`, 'pdf')
const codes = ({ facts }: ReturnType<typeof read>) => (facts.findings ?? []).map(({ code, line }) => `${code}:${line}`)
const CLEAN = '---\nname: pdf\ndescription: >\n  Fills\n  forms.\n---\n'

test.each([
  ['Use when: a form is given', 'Use when: a form is given'],
  ['@mention a form', '@mention a form'],
  ['`pdftk` fills forms', '`pdftk` fills forms'],
  ['"Fills "real" forms"', 'Fills "real" forms'],
  ['Use when: a form\n  is given', 'Use when: a form is given'],
])('loads the invalid YAML value %s, and shows the problem', (typed, description) => {
  const skill = read(`name: pdf\ndescription: ${typed}\ntags:\n  - forms`)
  expect(skill.facts).toMatchObject({ description, tags: ['forms'] })
  expect(skill.usable).toBe(true)
  expect(codes(skill)).toEqual(['badYaml:3'])
})

test.each([
  ['a BOM', `\uFEFF${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00A0')],
  ['no last newline', CLEAN.trimEnd()],
  ['blank lines first', `\n\n${CLEAN}`],
  ['spaces after the fences', CLEAN.replaceAll('---', '--- ')],
  ['capital letters in keys', CLEAN.replace('name', 'Name').replace('description', 'DESCRIPTION')],
])('reads a file with %s as a clean one', (_, text) => {
  expect(parseSkill(decodeText(Buffer.from(text), 'SKILL.md'), 'pdf')).toEqual(parseSkill(CLEAN, 'pdf'))
  expect(parseSkill(CLEAN, 'pdf').facts).toEqual({ name: 'pdf', description: 'Fills forms.' })
})

test('reads keys typed with a Chinese colon', () => {
  expect(read('name：pdf\ndescription：填写表单').facts).toMatchObject({ name: 'pdf', description: '填写表单' })
})

test('keeps numbers as they were typed', () => {
  const skill = parseSkill('---\nname: 007\ndescription: 2024\nversion: 1.10\n---\n', '007')
  expect(skill.frontmatter).toEqual({ name: '007', description: '2024', version: '1.10' })
  expect(codes(skill)).toEqual([])
})

test.each(['\n  acme:\n    requires:\n      bins: [jq]', ` '{"acme": {"requires": {"bins": ["jq"]}}}'`])(
  'accepts metadata written as%s',
  (metadata) => {
    const skill = read(`name: pdf\ndescription: d\nmetadata:${metadata}`)
    expect(skill.frontmatter.metadata).toEqual({ acme: { requires: { bins: ['jq'] } } })
    expect(skill.facts.programs).toEqual(['jq'])
    expect(codes(skill)).toEqual([])
  },
)

test.each([
  ['name: PDF\ndescription: d', ['nameFormat:2', 'nameMismatch:2']],
  ['name: a--b\ndescription: d', ['nameFormat:2', 'nameMismatch:2']],
  [`name: ${'a'.repeat(65)}\ndescription: d`, ['nameTooLong:2', 'nameMismatch:2']],
  ['description: d', ['noName:1']],
  ['name: pdf', ['noDescription:1']],
  [`name: pdf\ndescription: ${'d'.repeat(1025)}`, ['tooLong:3']],
  ['name: pdf\ndescription: [TODO]', ['notText:3']],
  ['name: pdf\ndescription: d\nuser-invocable: maybe', ['notBoolean:4']],
  ['name: pdf\ndescription: d\ncontext: fork', ['unmetKey:4']],
])('loads and reports case %#', (frontmatter, expected) => {
  expect(codes(read(frontmatter))).toEqual(expected)
  expect(read(frontmatter).usable).toBe(true)
})

test.each([
  ['# Title', 'noFrontmatter'],
  ['---\nname: pdf\n', 'unclosedFrontmatter'],
  ['---\n---\n', 'empty'],
  [`---\nname: ${'x'.repeat(70_000)}\n---\n`, 'frontmatterTooLarge'],
])('cannot use case %#', (text, code) => {
  const skill = parseSkill(text, 'pdf')
  expect(skill.usable).toBe(false)
  expect(skill.facts.findings).toContainEqual(expect.objectContaining({ code }))
})

test('reads switches, lists of tools and unknown keys', () => {
  const skill = read(`name: pdf
description: d
status: Disabled
disable_model_invocation: True
user-invocable: no
allowed-tools: Bash(git add:*, $(pwd)) Read, Grep
tools:
  - name: fill
    description: Fills.
  - read_file
owner: me`)
  expect(skill.facts).toMatchObject({ disabled: true, userOnly: true, modelOnly: true })
  expect(skill.facts).toMatchObject({ allowedTools: ['Bash', 'Read', 'Grep'], tools: ['fill', 'read_file'] })
  expect([skill.unknownKeys, skill.frontmatter.owner]).toEqual([['owner'], 'me'])
})

test.each([
  ['## L0：一句话\n\n填写表单。\n\n更多\n## L1：概述', '填写表单。'],
  ['# L0 — Fills forms\n# L1 — More', 'Fills forms'],
])('takes the summary from L0 in case %#', (body, summary) => {
  expect(read('name: pdf\ndescription: d', body).facts.summary).toBe(summary)
})

test('gives any text a name, and a result that can be stored', () => {
  const pieces = [
    'name:',
    'description:',
    'tools:',
    'metadata:',
    '__proto__:',
    '\n',
    ' ',
    '- ',
    '&a ',
    '*a',
    '[',
    '{',
    '"',
    '|',
    '\t',
    '!!x ',
    '? ',
    'x',
    '名',
    '---',
  ]
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30 }), (parts) => {
      const { facts, usable } = read(parts.join(''))
      expect(JSON.parse(JSON.stringify(facts)).name).toBeTruthy()
      expect(Boolean(facts.description)).toBe(usable)
    }),
    { seed: 1, numRuns: 1500 },
  )
})
