import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'

const root = join(import.meta.dirname, '..', '..')
const read = (path: string): string => readFileSync(join(root, path), 'utf8')
const proseOf = (page: string): string => read(page).replaceAll(/^```[^]*?^```/gm, '')

/** As GitHub makes them from headings. */
function anchorsOf(page: string): string[] {
  return Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, heading = '']) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
}

test('every link in the manual leads to a file, and to a heading that it has', () => {
  const links = globSync(['*.md', 'docs/*.md'], { cwd: root }).flatMap((page) =>
    Array.from(
      proseOf(page)
        .replaceAll(/`.*?`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
      ([, path, anchor]) => ({ page, target: path ? join(dirname(page), path) : page, anchor }),
    ),
  )
  expect(links.length).toBeGreaterThan(100)
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  )
  expect(broken).toEqual([])
})

test('the messages that Troubleshooting quotes are the app’s own', () => {
  const sources = ['src/shared/i18n/en/*.ts', 'scripts/start.ts', 'scripts/machine/*.ts', 'bin/*.js']
  const texts = globSync(sources, { cwd: root })
    .map(read)
    .join('\n')
    .replaceAll(/\{\{.*?\}\}/g, '…')
  const quotes = Array.from(read('docs/troubleshooting.md').matchAll(/“(.+?)”/g), ([, quote = '']) => quote)
  expect(quotes.length).toBeGreaterThan(40)
  expect(quotes.filter((quote) => !texts.includes(quote))).toEqual([])
})
