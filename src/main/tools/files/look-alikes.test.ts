import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'
import { replaceText } from './text-edits.ts'

async function withFiles(files) {
  const bench = await toolBench()
  writeFiles(bench.cwd, files)
  bench.context.allowed = ['files']
  return { ...bench, read: async (path) => (await bench.run('read_file', { path })).text }
}

describe('a name with a look-alike character', () => {
  test('is read, searched and changed under the name that it has', async () => {
    const real = 'Re\u0301sume\u0301s/Ann’s 9.41\u202FAM – 报告（1）.txt'
    const path = "Résumés/Ann's 9.41 AM - 报告(1).txt"
    const { run, read, cwd } = await withFiles({ [real]: 'one' })
    expect((await run('write_file', { path, content: 'blind' })).text).toContain('Read it before')
    expect(await read(path)).toMatch(/^\[Its exact name is .*9\.41\\u202fAM.*\]\none$/)
    await run('edit_file', { path, old_text: 'one', new_text: 'two' })
    expect((await run('search_files', { path: 'Résumés', pattern: 'two' })).text).toContain('AM')
    await run('write_file', { path, content: 'three' })
    await run('write_file', { path: 'Résumés/new.txt', content: '' })
    expect(readFileSync(join(cwd, real), 'utf8')).toBe('three')
    expect(readdirSync(cwd, { recursive: true })).toHaveLength(3)
  })

  test('yields to an exact name, and is not guessed among several', async () => {
    const { read } = await withFiles({ 'a b': 'plain', 'a\u00A0b': '', 'c–d': '', 'c—d': '', 'reports/x²': '' })
    expect(await read('a b')).toBe('plain')
    expect(await read('c-d')).toBe('c-d does not exist. Did you mean "c\\u2013d" or "c\\u2014d"?')
    expect(await read('reports/x2')).toContain('does not exist')
    expect(await read('reprots/x²')).toContain('Did you mean reports?')
  })

  test('is asked about as the file that it leads to', async () => {
    const { read, cwd, questions, context } = await withFiles({ '../outside/tax.txt': 'private' })
    context.allowed = []
    symlinkSync(join(cwd, '../outside'), join(cwd, 'my\u00A0link'))
    expect(await read('my link/tax.txt')).not.toContain('private')
    expect(questions.map(({ subject }) => subject)).toEqual([join(cwd, '../outside/tax.txt')])
  })
})

describe('an edit with a look-alike character', () => {
  const edit = (text, old_text, new_text, replace_all = false) => replaceText(text, { old_text, new_text, replace_all })

  test('changes only what differs between the old and the new text', () => {
    const spellings = [
      ["'", '’'],
      ['"', '“'],
      [' ', '\u00A0'],
      ['-', '—'],
      ['é', 'e\u0301'],
      ['e\u0301', 'é'],
      ['...', '…'],
      [',', '，'],
      ['한', '한'.normalize('NFD')],
      ['\n', '\r\n'],
      ['ab', 'a\u200Bb'],
      ['😀', '😀'],
      ['好', '好'],
    ]
    const text = fc.array(fc.constantFrom(...spellings), { maxLength: 12 })
    const [typed, saved] = [0, 1].map((side) => (parts) => parts.map((pair) => pair[side]).join(''))
    fc.assert(
      fc.property(text, text, text, (outside, head, tail) => {
        const file = (word) => `\uFEFF${saved(outside)}<’${saved(head)}(${word})${saved(tail)}>${saved(outside)}`
        const quoted = (word) => `<'${typed(head)}(${word})${typed(tail)}>`
        expect(edit(file('old'), quoted('old'), quoted('new'))).toBe(file('new'))
      }),
      { seed: 1 },
    )
  })

  test('prefers an exact match, and needs one match unless all are asked for', () => {
    expect(edit("it’s it's", "it's", 'x')).toBe('it’s x')
    expect(() => edit('a–b a—b', 'a-b', 'a-c')).toThrow('occurs 2 times')
    expect(edit('a–b\r\na—b', 'a-b', 'a-c\nd', true)).toBe('a–c\r\nd\r\na—c\r\nd')
  })

  test('never matches a part of a character', () => {
    expect(() => edit('le café', 'cafe', 'x')).toThrow('not in the file')
    expect(() => edit('한', '하', 'x')).toThrow('not in the file')
    expect(() => edit('wait…', 'wait.', 'x')).toThrow('not in the file')
  })

  test('shows the nearest line when nothing matches, without its secret', async () => {
    const { run, env } = await withFiles({ a: 'one\n\tconst total = 10\n', '.env': 'OPENAI_API_KEY=sk-scripted-key' })
    const miss = async (path, old_text) => (await run('edit_file', { path, old_text, new_text: '' })).text
    expect(await miss('a', 'one\nconst totals = 1')).toContain('The nearest is line 2:\n\tconst total = 10')
    const text = await miss('.env', 'OPENAI_API_KEY=sk-x')
    expect(text).toContain('line 1')
    expect(text).not.toContain(env.OPENAI_API_KEY)
  })
})
