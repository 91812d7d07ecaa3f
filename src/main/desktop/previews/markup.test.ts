import { expect, test } from 'vitest'
import { hasScripts, withoutLookups } from './markup.ts'

test.each([
  '<link rel="dns-prefetch" href="//a.localhost">',
  '<LINK/REL=dns-prefetch href=//a.localhost>',
  '<link\nrel="dns&#45;prefetch" href="//a.localhost">',
  '<link title=">" rel=dns-prefetch href=//a.localhost>',
  '<link title="<link " rel=dns-prefetch href=//a.localhost>',
  '<li<link >nk rel=dns-prefetch href=//a.localhost>',
  '<iframe SRCDOC="&lt;link rel=dns-prefetch href=//a.localhost>"></iframe>',
])('%s asks for no lookup', (html) => {
  expect(withoutLookups(html)).not.toMatch(/<link\W|srcdoc/i)
})

test.each([
  ['<link href=a.css rel=StyleSheet media="print" />', 'href="a.css" media="print"'],
  ['<link rel="stylesheet dns-prefetch" href="a b.css">', 'href="a b.css"'],
  ['<link rel=dns-prefetch rel=stylesheet href=a.css>', 'href="a.css"'],
  [`<link rel=stylesheet href='a" rel="dns-prefetch'>`, 'href="a&quot; rel=&quot;dns-prefetch"'],
])('%s is a stylesheet and nothing else', (html, attributes) => {
  expect(withoutLookups(html)).toBe(`<link rel="stylesheet" ${attributes}>`)
})

test('the rest of a page stays as it is', () => {
  const html = '<link-card>&lt;link rel="icon"&gt; 你好</link-card><a href="b.html">b</a>'
  expect(withoutLookups(html)).toBe(html)
})

test('scripts are noticed in tags, handlers and links', () => {
  const pages = ['<SCRIPT src=a.js>', '<p onclick="go()">', '<a href="javascript:go()">', '<p>One script, on = 1']
  expect(pages.map(hasScripts)).toEqual([true, true, true, false])
})
