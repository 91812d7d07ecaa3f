import { renderToStaticMarkup } from 'react-dom/server'
import { I18nextProvider } from 'react-i18next'
import { expect, test, vi } from 'vitest'
import { createTranslator } from '../../../shared/i18n/translator.ts'
import { parseBlock } from './parse.ts'
import { draw } from './tokens.tsx'

// The bridge exists only in the window.
vi.mock('../../lib/api.ts', () => ({}))
vi.mock('../../lib/language.ts', () => ({}))

const html = (source: string) =>
  renderToStaticMarkup(
    <I18nextProvider i18n={createTranslator()}>{draw(parseBlock(source))}</I18nextProvider>,
  ).replaceAll(' dir="auto"', '')

test.each([
  ['**注意：**这是', '<p><strong>注意：</strong>这是</p>'],
  ['a &lt; b &copy; `&lt;` \\*', '<p>a &lt; b © <code>&amp;lt;</code> *</p>'],
  ['~5 to~7, ~~gone~~', '<p>~5 to~7, <del>gone</del></p>'],
  ['3. a\n4. b', '<ol start="3"><li>a</li><li>b</li></ol>'],
  ['a<br>b <i onclick="x()">c</i>', '<p>a<br/>b &lt;i onclick=&quot;x()&quot;&gt;c&lt;/i&gt;</p>'],
  ['<script>x()</script>', '<p>&lt;script&gt;x()&lt;/script&gt;</p>'],
  ['[a](javascript:x) [b](file:///notes) [c](/here)', '<p>a b c</p>'],
])('%j', (source, expected) => {
  expect(html(source)).toBe(expected)
})

test('an image becomes a link, and is not loaded', () => {
  const drawn = html('![chart](https://example.com/a.png?secret=1)')
  expect(drawn).toContain('<a href="https://example.com/a.png?secret=1"')
  expect(drawn).not.toContain('<img')
})
