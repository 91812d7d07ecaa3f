import { readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { PDF_SCAN, pdfOfPages, pdfText, xlsxOf } from '../../../testing/documents.ts'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'
import { searchedText } from './searched-text.ts'

const encoded = (text: string, encoding: string) => Buffer.from(iconv.encode(text, encoding))
const CHINESE = '姓名,金额,城市\r\n张三,100,北京市\r\n李四,200,上海市\r\n'

async function withFiles(files: Record<string, string | Uint8Array>) {
  const bench = await toolBench()
  writeFiles(bench.cwd, files)
  bench.context.allowed = ['files']
  return bench
}

test.each([
  ['gb18030', CHINESE],
  ['windows-1252', 'Name;Preis;Menge\r\nCafé Müller;12,50 €;100\r\n'],
  ['UTF-16LE', '\uFEFFAlice\t100\r\n'],
])('a file in %s is named so, and an edit keeps it', async (encoding, text) => {
  const { run, cwd } = await withFiles({ a: encoded(text, encoding) })
  const shown = text.replace('\uFEFF', '').replaceAll('\r', '')
  expect((await run('read_file', { path: 'a' })).text).toBe(`[Encoding: ${encoding}]\n${shown}`)
  await run('edit_file', { path: 'a', old_text: '100', new_text: '1°' })
  expect(readFileSync(join(cwd, 'a'))).toEqual(encoded(text.replace('100', '1°'), encoding))
})

test('an edit that the encoding cannot hold changes nothing', async () => {
  const bytes = encoded('Café Müller;12,50 €\n', 'windows-1252')
  const { run, cwd } = await withFiles({ a: bytes })
  expect((await run('edit_file', { path: 'a', old_text: 'Café', new_text: '咖啡' })).text).toContain('has no “咖”')
  expect(readFileSync(join(cwd, 'a'))).toEqual(bytes)
})

test('one long line is read in parts that join up, and counts as read only at its end', async () => {
  const json = JSON.stringify(Array.from({ length: 9000 }, (_, id) => `😀长${id}`))
  const { run } = await withFiles({ a: json })
  const replace = async () => (await run('write_file', { path: 'a', content: '[]' })).text
  let whole = ''
  for (let column: string | undefined = '1'; column; ) {
    expect(await replace()).toContain('already exists')
    const { text } = await run('read_file', { path: 'a', column: Number(column) })
    whole += text.split('\n')[0]
    column = /column (\d+)\.\]$/.exec(text)?.[1]
  }
  expect(whole === json).toBe(true)
  expect(await replace()).toContain('Changed a')
})

test('a scan is shown as pictures, a few pages at a time', async () => {
  const { run } = await withFiles({ 'a.pdf': pdfOfPages([pdfText('Cover'), ...Array(5).fill(PDF_SCAN)]) })
  const { text, images } = await run('read_file', { path: 'a.pdf' })
  expect([images?.length, text]).toEqual([4, expect.stringMatching(/from offset 12\.\]\n.*show page 2, 3, 4, 5\.\]$/)])
  const cover = await run('read_file', { path: 'a.pdf', page: 1 })
  expect([cover.images?.length, cover.text]).toEqual([1, '[Page 1]\nCover\n\n\n[The picture shows page 1 of 6.]'])
})

test('a large document is searched only while there is time', async () => {
  const { cwd } = await withFiles({ 'a.eml': `Subject: Hi\n\n${'word\n'.repeat(120_000)}` })
  const searched = (milliseconds: number) => searchedText(join(cwd, 'a.eml'), Date.now() + milliseconds, () => true)
  expect(await searched(0)).toEqual({ gap: 'out of time' })
  expect(await searched(60_000)).toEqual({ text: expect.stringMatching(/^Subject: Hi\n\nword/) })
})

test('a plain word is found in every encoding', async () => {
  const text = `${CHINESE} Total`
  const { run } = await withFiles({
    'a.txt': encoded(text, 'gbk'),
    'b.txt': Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'c.txt': text,
  })
  const found = await run('search_files', { pattern: 'total|sum' })
  expect(found.text.match(/^\w\.txt/gm)).toEqual(['a.txt', 'b.txt', 'c.txt'])
})

test('search looks in what can be read, and names what it passed over', async () => {
  const { run, cwd } = await withFiles({
    'a.csv': encoded(CHINESE, 'gbk'),
    'b.xlsx': xlsxOf([['张三', 5]]),
    'c.json': `${' '.repeat(60_000)}张三`,
    'd.png': Buffer.from('\x89PNG', 'latin1'),
    'e.xlsx': 'cut',
    'f.log': '',
    'g.txt': '\uFEFF张三\r\n',
    'h.bin': 'a\0',
    'i.txt': '李四',
  })
  truncateSync(join(cwd, 'f.log'), 2 ** 27)
  expect((await run('search_files', { pattern: '^张三|(?<= )张三' })).text.split('\n')).toEqual([
    'a.csv:2: 张三,100,北京市',
    `c.json:1:59951: ${' '.repeat(50)}张三`,
    'g.txt:1: 张三',
    'b.xlsx:3: 1| 张三,5',
    '[Not searched. pictures: d.png; too large: f.log; binary files: h.bin; damaged, locked or unreadable: e.xlsx]',
  ])
})
