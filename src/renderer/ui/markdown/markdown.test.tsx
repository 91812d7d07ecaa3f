import { renderToStaticMarkup } from 'react-dom/server'
import { I18nextProvider } from 'react-i18next'
import { expect, test, vi } from 'vitest'
import { createTranslator } from '../../../shared/i18n/translator.ts'
import { splitBlocks } from './blocks.ts'
import { type LocalFiles, LocalFilesContext } from './local-files.ts'
import { Markdown } from './markdown.tsx'

// The bridge exists only in the window.
vi.mock('../../lib/api.ts', () => ({}))
vi.mock('../../lib/language.ts', () => ({}))

const ON_DISK = ['sales.csv', 'tasks.kt', 'my chart.png', 'src/a.ts', '报告.docx', '/work/out.pdf', 'C:/work/out.pdf']
const found = new Map(ON_DISK.map((path) => [path, { path, name: path, size: 1, version: '1' }]))
const files: LocalFiles = {
  get: (path) => found.get(path) ?? null,
  watch: () => () => {},
  urlOf: ({ name }) => `local:${name}`,
  open() {},
}

const html = (text: string) =>
  renderToStaticMarkup(
    <I18nextProvider i18n={createTranslator()}>
      <LocalFilesContext value={files}>
        <Markdown text={text} />
      </LocalFilesContext>
    </I18nextProvider>,
  )
const all = (pattern: RegExp, text: string) => [...html(text).matchAll(pattern)].map((match) => match[1])

test.each([
  ['From sales.csv, tasks.kt and missing.csv.', ['sales.csv', 'tasks.kt']],
  ['See `src/a.ts:12` and [this](src/a.ts#L3).', ['src/a.ts', 'src/a.ts']],
  ['[a](my%20chart.png) [b](my chart.png) [c](<my chart.png>)', ['my chart.png', 'my chart.png', 'my chart.png']],
  ['[a](sandbox:/work/out.pdf) [b](file:///C:/work/out.pdf)', ['/work/out.pdf', 'C:/work/out.pdf']],
  ['已生成报告.docx和sales.csv两个文件。', ['报告.docx', 'sales.csv']],
  ['[`sales.csv`](https://example.com) https://example.com/sales.csv', []],
])('the files that %j links to', (text, names) => {
  expect(all(/<a role="link"[^>]* title="([^"]*)"/g, text)).toEqual(names)
})

test('only an image of the chat’s own is loaded', () => {
  const text = '![a](my chart.png) ![b](https://example.com/b.png) ![c](//example.com/c.png) ![d](missing.png)'
  expect(all(/<img[^>]* src="([^"]*)"/g, text)).toEqual(['local:my chart.png'])
})

test.each([
  ['打开 https://example.com/a?b=1，然后点击。', 'https://example.com/a?b=1'],
  ['访问https://example.com获取', 'https://example.com'],
  ['（https://example.com/wiki/中国）。', 'https://example.com/wiki/中国'],
  ['See https://example.com/a_(b).', 'https://example.com/a_(b)'],
])('the address in %j ends where a reader would end it', (text, address) => {
  expect(all(/<a href[^>]*>(.*?)<\/a>/g, text)).toEqual([address])
})

test('a cell in Chinese keeps a few characters on each line', () => {
  const table = `| 状态 | Name |\n|-|-|\n| ${'很长'.repeat(20)} | a |`
  expect(all(/min-width:(\w+)/g, table)).toEqual(['2em', '8em'])
})

test('footnotes are numbered, and a mark without a note stays text', () => {
  const text = 'One[^src] and [^a-z].\n[^src]: A **note**\n    that runs on.\n[^2]: Other'
  expect(all(/data-mark="src"[^>]*>(\d)/g, text)).toEqual(['1'])
  expect(html(text)).toContain('[^a-z]')
  expect(splitBlocks(text).slice(1)).toEqual([
    { kind: 'footnote', label: 'src', source: 'A **note**\nthat runs on.' },
    { kind: 'footnote', label: '2', source: 'Other' },
  ])
})

test('a diagram is code until its fence closes', () => {
  expect(splitBlocks('```mermaid\ngraph LR\nA-->')).toMatchObject([{ kind: 'code' }])
  expect(splitBlocks('```mermaid\ngraph LR\nA-->B\n```')).toEqual([{ kind: 'diagram', source: 'graph LR\nA-->B' }])
})
