import { symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import type { PreviewTable } from '../../shared/contract/previews.ts'
import { xlsxOf } from '../../testing/documents.ts'
import { testApp } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'

async function chatWith(files: Record<string, string | Uint8Array>) {
  const app = await testApp()
  writeFiles(app.cwd, files)
  const { id: chatId } = await app.api.chats.create({ cwd: app.cwd })
  const names = async (paths: string[], options = {}) =>
    (await app.api.previews.find({ chatId, paths, ...options })).map((file) => file?.name)
  const tables = async (path: string): Promise<PreviewTable[]> =>
    JSON.parse(await app.api.previews.tables({ chatId, path }))
  return { ...app, chatId, names, tables, previews: app.api.previews }
}

test('a chat shows the files of its working and scratch folders, and no others', async () => {
  const { api, chatId, cwd, home, root, userHome, names } = await chatWith({ 'a/shot\u202F1.png': '', 'b.txt': '' })
  writeFiles(root, { 'outside.txt': '' })
  writeFiles(userHome, { '.ssh/config': '', 'notes.md': '' })
  writeFiles(join(home, 'workspaces'), { [`${chatId}/made.png`]: '', 'other/theirs.png': '' })
  symlinkSync(join(root, 'outside.txt'), join(cwd, 'link.txt'))

  const own = ['b.txt', join(cwd, 'b.txt'), 'a/shot 1.png', 'made.png']
  expect(await names(own)).toEqual(['b.txt', 'b.txt', 'a/shot\u202F1.png', 'made.png'])
  const others = ['../outside.txt', 'link.txt', 'a', 'missing.txt', '../other/theirs.png', 'x'.repeat(4000), 'a\0b']
  expect(await names(others)).toEqual(others.map(() => undefined))
  await expect(api.previews.text({ chatId, path: 'link.txt' })).rejects.toThrow(/not a file that this chat can show/)

  expect(await names(['../b.txt'], { from: join(cwd, 'a') })).toEqual(['b.txt'])
  expect(await names(['../b.txt'], { from: join(cwd, 'a'), confined: true })).toEqual([undefined])

  await api.chats.update({ chatId, cwd: userHome })
  const atHome = ['~/notes.md', '.ssh/config', '.prentice/workspaces/other/theirs.png', join(cwd, 'b.txt')]
  expect(await names(atHome)).toEqual(['notes.md', undefined, undefined, undefined])
})

test('a CSV file shows its fields as written, however it was saved', async () => {
  const text = 'Name;Zip;Sum\r\n"Café; Müller";02134;12,50\r\nNoël;"a\r\nb";3,00\r\n'
  const saved = {
    'a.csv': text,
    'b.xls': Buffer.from(text, 'latin1'),
    'c.CSV': Buffer.from(`\uFEFF${text}`, 'utf16le'),
  }
  const { tables } = await chatWith(saved)
  for (const path of Object.keys(saved)) {
    const [table] = await tables(path)
    expect(table).toMatchObject({ columns: [{ name: 'A' }, { name: 'B' }, { name: 'C' }], isCut: false })
    expect(table?.rows.map(({ cells }) => cells)).toEqual([
      ['Name', 'Zip', 'Sum'],
      ['Café; Müller', '02134', '12,50'],
      ['Noël', 'a\r\nb', '3,00'],
    ])
  }
})

test.each(['1,5;2,5\n3,5;4,5', 'sep=;\r\n1,5;2,5\r\n3,5;4,5', 'Report\n\n1,5;2,5\n3,5;4,5'])(
  'decimal commas do not split %j',
  async (text) => {
    const { tables } = await chatWith({ 'a.csv': text })
    expect((await tables('a.csv'))[0]?.rows.at(-1)?.cells).toEqual(['3,5', '4,5'])
  },
)

test('a workbook shows its cells, and which are hidden', async () => {
  const { tables } = await chatWith({
    'a.xlsx': xlsxOf(
      [
        ['Tea', 2],
        ['Cost', 1],
      ],
      { '!rows': [{}, { hidden: true }] },
    ),
  })
  expect((await tables('a.xlsx'))[0]?.rows).toEqual([
    { number: 1, hidden: false, cells: ['Tea', '2'] },
    { number: 2, hidden: true, cells: ['Cost', '1'] },
  ])
})

test('of a long file the start shows, with no broken character or row, and a huge document is refused', async () => {
  const row = `${'字'.repeat(100)},${'文'.repeat(100)}\n`
  const { previews, tables, chatId, cwd } = await chatWith({
    'long.csv': row.repeat(4000),
    'huge.pdf': '',
    'a.bin': '\0\0',
  })
  const start = await previews.text({ chatId, path: 'long.csv' })
  expect(start?.isCut && row.repeat(4000).startsWith(start.text)).toBe(true)
  const [table] = await tables('long.csv')
  expect(table?.isCut).toBe(true)
  expect(new Set(table?.rows.map(({ cells }) => `${cells.join()}\n`))).toEqual(new Set([row]))

  expect(await previews.text({ chatId, path: 'a.bin' })).toBeUndefined()
  truncateSync(join(cwd, 'huge.pdf'), 2 ** 30)
  await expect(previews.reading({ chatId, path: 'huge.pdf' })).rejects.toThrow('larger than 50 MB')
})
