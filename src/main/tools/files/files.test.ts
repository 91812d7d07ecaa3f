import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { applyPatch } from 'diff'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'
import { isOnOtherShare } from '../../base/paths.ts'
import { patchOf } from '../../diff/unified.ts'
import { replaceText } from './text-edits.ts'

async function withFiles(files: Parameters<typeof writeFiles>[1]) {
  const bench = await toolBench()
  writeFiles(bench.cwd, files)
  bench.context.allowed = ['files']
  return { ...bench, read: (name: string) => readFileSync(join(bench.cwd, name), 'utf8') }
}

describe('read_file', () => {
  test('reads a long file in ranges that join up to the whole', async () => {
    const lines = Array.from({ length: 2500 }, (_, index) => `行 ${index + 1}\n`)
    const { run } = await withFiles({ 'a.txt': `\uFEFF${lines.join('').replaceAll('\n', '\r\n')}` })
    const read = async (range: object) => (await run('read_file', { path: 'a.txt', ...range })).text
    expect(await read({})).toBe(`${lines.slice(0, 2000).join('')}[Lines 1-2000. There is more from offset 2001.]`)
    expect(await read({ offset: 2001 })).toBe(lines.slice(2000).join(''))
    expect(await read({ offset: 7, limit: 1 })).toMatch(/^行 7\n\[/)
    expect(await read({ offset: 2501 })).toBe('a.txt has only 2500 lines.')
  })

  test('says plainly what it cannot show, and never shows a key', async () => {
    const { run, env } = await withFiles({
      'app.bin': new Uint8Array([1, 0, 2]),
      'wide.json': '长'.repeat(100_000),
      'src/Main.tsx': '',
      '.env': 'KEY=sk-scripted-key',
    })
    const read = async (path: string) => (await run('read_file', { path })).text
    expect(await read('app.bin')).toContain('binary file')
    expect(await read('wide.json')).toMatch(/^长+\n\[Line 1 has 100000 characters/)
    expect(await read('src/main.ts')).toContain('Did you mean src/Main.tsx?')
    expect(await read('src')).toContain('Main.tsx')
    expect(await read('.env')).not.toContain(env.OPENAI_API_KEY)
    expect((await run('write_file', { path: '.env', content: 'KEY=[redacted]' })).text).toContain('Use edit_file')
  })
})

describe('changing a file', () => {
  test('keeps its BOM, line ends and mode, and shows the diff', async () => {
    const { run, read, cwd } = await withFiles({ 'run.sh': '\uFEFFone\r\ntwo\r\nthree\r\n' })
    chmodSync(join(cwd, 'run.sh'), 0o775)
    const { card } = await run('edit_file', { path: 'run.sh', old_text: 'two\nthree', new_text: "$& 二\n$'" })
    expect(read('run.sh')).toBe("\uFEFFone\r\n$& 二\r\n$'\r\n")
    expect(card).toMatchObject({ kind: 'file', created: false, patch: expect.stringContaining('-two') })
    await run('read_file', { path: 'run.sh' })
    await run('write_file', { path: 'run.sh', content: 'new\n' })
    expect(read('run.sh')).toBe('\uFEFFnew\r\n')
    expect(statSync(join(cwd, 'run.sh')).mode & 0o777).toBe(0o775)
  })

  test('touches nothing around the match, whatever the line ends', () => {
    const text = fc.array(fc.constantFrom('a', '好', ' ', '\n', '\r\n', '\r')).map((parts) => parts.join(''))
    fc.assert(
      fc.property(text, text, (before, after) => {
        const edited = replaceText(`${before}<\r\n>${after}`, { old_text: '<\n>', new_text: 'X' })
        expect(edited).toBe(`${before}X${after}`)
      }),
      { seed: 1 },
    )
  })

  test('the diff that is shown is the change that is made', () => {
    const text = fc.array(fc.constantFrom('a', 'b', '\n', 'c\n'), { maxLength: 30 }).map((parts) => parts.join(''))
    fc.assert(
      fc.property(text, text, text, text, (head, older, newer, tail) => {
        const [before, after] = [head + older + tail, head + newer + tail]
        expect(applyPatch(before, patchOf({ name: 'a', before, after }).patch)).toBe(after)
      }),
      { seed: 3, numRuns: 500 },
    )
    const long = Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join('')
    expect(patchOf({ name: 'a', before: long, after: long.replace('\n5000\n', '\nx\n') }).patch).toContain(
      '@@ -4997,7 +4997,7 @@',
    )
  })

  test('refuses text that is missing or ambiguous', async () => {
    const { run, read } = await withFiles({ a: 'x = 1\nx = 1\n' })
    const edit = async (args: object) => (await run('edit_file', { path: 'a', new_text: 'y', ...args })).text
    expect(await edit({ old_text: 'x = 1' })).toContain('occurs 2 times')
    expect(await edit({ old_text: 'x=1' })).toContain('differs from the file in spaces')
    await edit({ old_text: 'x = 1', replace_all: true })
    expect(read('a')).toBe('y\ny\n')
  })

  test('refuses a file that changed since it was read, or while the user was deciding', async () => {
    const { run, read, cwd, answer } = await withFiles({ a: 'first' })
    await run('read_file', { path: 'a' })
    writeFileSync(join(cwd, 'a'), 'first, by hand')
    expect((await run('edit_file', { path: 'a', old_text: 'first', new_text: '' })).text).toContain('changed since')
    await run('read_file', { path: 'a' })
    answer(() => {
      writeFileSync(join(cwd, 'a'), 'meanwhile')
      return { choice: 'once' }
    })
    expect((await run('write_file', { path: 'a', content: 'model' }, { allowed: [] })).text).toContain('changed since')
    expect(read('a')).toBe('meanwhile')
  })

  test('a large file is edited and restored to the byte, also by two clicks at once', async () => {
    const text = `\uFEFF${Array.from({ length: 40_000 }, (_, index) => `行 ${index}.\r\n`).join('')}`
    const { run, read, api } = await withFiles({ a: text })
    const edit = (old_text: string, id: string) =>
      run(
        'edit_file',
        { path: 'a', old_text, new_text: 'x' },
        { turn: { id, chatId: 'chat', messageId: 1, replyId: 2 } },
      )
    await edit('行 7.', 'first')
    expect((await edit('行 7.', 'first')).text).toContain('old_text is not in the file')
    await edit('行 39000.', 'second')
    await Promise.allSettled([1, 2].map(() => api.checkpoints.undo({ turnId: 'first' })))
    expect(read('a') === text.replace('行 39000.', 'x')).toBe(true)
  })

  test('of two chats that edit one file at once, neither overwrites the other', async () => {
    const { run, read } = await withFiles({ a: 'one two' })
    const results = await Promise.all(
      ['one', 'two'].map((word) => run('edit_file', { path: 'a', old_text: word, new_text: 'x' }, { chatId: word })),
    )
    expect(read('a').match(/x/g)).toHaveLength(results.filter(({ isError }) => !isError).length)
  })

  test('a guess at the content of a file elsewhere is not confirmed without leave', async () => {
    const { run, root } = await toolBench()
    writeFiles(root, { pin: '1234' })
    expect((await run('write_file', { path: join(root, 'pin'), content: '1234' })).text).toContain('did not allow')
  })
})

test('on Windows, only a share that the chat already works on is looked at', () => {
  const known = ['C:\\Users\\me', '\\\\nas\\work\\site']
  const paths = ['D:\\a', '\\\\NAS\\Work\\b', '\\\\nas\\other\\b', '//far/x', '\\\\?\\UNC\\far\\x', '\\\\.\\pipe\\x']
  expect(paths.map((path) => isOnOtherShare(path, known))).toEqual([false, false, true, true, true, true])
})

describe('search_files', () => {
  test('finds by name and content, leaving out what git ignores', async () => {
    const { run } = await withFiles({
      '.gitignore': 'dist/\n',
      'src/a.ts': 'const Total = 1\r\n// 总计\r\n',
      'src/b.py': 'total = 2',
      'src/c.txt': 'first\r\nINV-7\r\nlast',
      'dist/a.ts': 'total',
      'node_modules/x/a.ts': 'total',
    })
    const search = async (args: object) => (await run('search_files', args)).text
    expect(await search({ glob: '*.ts' })).toBe('src/a.ts')
    expect(await search({ pattern: 'total' })).toBe('src/a.ts:1: const Total = 1\nsrc/b.py:1: total = 2')
    expect(await search({ pattern: '总计$', glob: 'src/**' })).toBe('src/a.ts:2: // 总计')
    expect(await search({ pattern: 'total', path: 'dist' })).toBe('dist/a.ts:1: total')
    expect(await search({ pattern: '^INV-\\d(?!\\s)$' })).toBe('src/c.txt:2: INV-7')
    expect(await search({ pattern: '(' })).toContain('Escape special characters')
  })

  test("does not look into links, credentials or Prentice's home", async () => {
    const { run, userHome, home, root } = await withFiles({})
    writeFiles(root, { 'outside.txt': 'MARK' })
    writeFiles(userHome, { '.ssh/id': 'MARK', 'notes.txt': 'MARK' })
    writeFiles(home, { 'a.txt': 'MARK' })
    symlinkSync(join(root, 'outside.txt'), join(userHome, 'link.txt'))
    expect((await run('search_files', { pattern: 'MARK' }, { cwd: userHome })).text).toBe(
      'notes.txt:1: MARK\n[Not searched. links and devices: link.txt]',
    )
  })

  test('Stop ends a pattern that would run for ever', async () => {
    const { run } = await withFiles({ a: `${'a'.repeat(60)}!` })
    const { text } = await run('search_files', { pattern: '(a+)+$' }, { signal: AbortSignal.timeout(500) })
    expect(text).toContain('aborted')
  })
})
