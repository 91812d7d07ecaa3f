import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { xlsxOf } from '../../../testing/documents.ts'
import { serve, toolBench } from '../../../testing/tool-bench.ts'
import { hostRequest } from '../permissions/host-access.ts'
import { reachOf } from './address.ts'
import { coversHost, endpointOf } from './host-rules.ts'

const REACHES = {
  public: 'example.com localhost.example.com 8.8.8.8 172.32.0.1 [2606:4700::1] [64:ff9b::808:808] 198.18.0.5',
  local: `localhost LOCALHOST. a.localhost 127.0.0.1 127.1 2130706433 0x7f.0.0.1 017700000001 [::1] [::ffff:127.0.0.1]
    10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 [fd12::1] [64:ff9b::a00:1]`,
  forbidden: `0.0.0.0 [::] 169.254.169.254 [::ffff:169.254.169.254] 100.100.100.200 168.63.129.16 [fd00:ec2::254]
    [fd00:42::42] [fe80::1] 224.0.0.1 255.255.255.255 [2002:7f00:1::] 192.0.0.192`,
}

test.each(Object.entries(REACHES))('addresses that are %s, however they are spelled', (reach, hosts) => {
  for (const host of hosts.split(/\s+/)) expect(reachOf(endpointOf(new URL(`http://${host}/`)).host), host).toBe(reach)
})

test('a reserved address is refused without a question', () => {
  const asked = { title: { key: '', text: '' }, subject: '' }
  expect(() => hostRequest({ host: '169.254.169.254', port: 80 }, asked)).toThrow('never reached')
})

test('a host rule covers its own host and port only', () => {
  const covered = (rule: string, urls: string[]) => urls.map((url) => coversHost(rule, endpointOf(new URL(url))))
  expect(covered('a.com', ['https://A.com.', 'https://xa.com', 'https://a.com.b.net'])).toEqual([true, false, false])
  expect(covered('*.a.com', ['https://x.a.com', 'https://xa.com'])).toEqual([true, false])
  expect(covered('[::1]:80', ['http://[::1]', 'http://[::1]:81'])).toEqual([true, false])
})

test('a page comes back as readable Markdown, in the encoding that it states', async () => {
  const { run, answer } = await toolBench()
  const html = `<html><head><meta charset="gbk"><title>Guide</title><style>p{}</style></head><body><nav>Menu</nav>
    <h1>\xd6\xd0\xce\xc4</h1><script>track()</script><p>See <a href="/next">snake_case</a>.</p>
    <table><tr><th>A</th><th>B</th></tr><tr><td></td><td>2</td></tr></table><pre><code>a  b</code></pre></body></html>`
  const { url } = await serve((_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' })
      .end(gzipSync(Buffer.from(html, 'latin1'))),
  )
  answer('once')
  expect((await run('fetch_url', { url })).text).toBe(
    `Title: Guide\n\n# 中文\n\nSee [snake_case](${url}/next).\n\n| A | B |\n| --- | --- |\n|  | 2 |\n\n\`\`\`\na  b\n\`\`\``,
  )
})

test('an unknown charset, a page of scripts and a file of the wrong type are read for what they are', async () => {
  const { run, answer } = await toolBench()
  const replies: Record<string, [string, string | Buffer]> = {
    '/a': ['text/html; charset=utf8mb4', '<p>中文</p>'],
    '/b': ['text/plain; charset=iso-8859-2', Buffer.from('\xa3\xf3d\xbc', 'latin1')],
    '/c': ['text/html', '<div id="root"></div><script src="app.js"></script>'],
    '/d': ['text/html', xlsxOf([[7]])],
  }
  const { url } = await serve(({ url: path = '' }, response) =>
    response.writeHead(200, { 'content-type': replies[path]![0] }).end(replies[path]![1]),
  )
  answer('chat')
  const texts = []
  for (const path of Object.keys(replies)) texts.push((await run('fetch_url', { url: url + path })).text)
  expect(texts).toEqual(['中文', 'Łódź', expect.stringContaining('has scripts'), '[Sheet: Sales]\nrow| A\n1| 7'])
})

test('a loopback address needs its own leave, also at the end of a redirect', async () => {
  const { run, answer, context, questions } = await toolBench()
  context.allowed = ['web']
  const inner = await serve((_, response) => response.end('inner'))
  const outer = await serve((_, response) => response.writeHead(302, { location: inner.url }).end())
  expect((await run('fetch_url', { url: outer.url })).text).toContain('did not allow')
  expect(outer.hits).toEqual([])

  answer('always')
  expect((await run('fetch_url', { url: outer.url })).text).toContain('a private address')
  expect([inner.hits.length, questions.length]).toEqual([0, 2])

  answer('chat')
  await run('fetch_url', { url: inner.url })
  expect((await run('fetch_url', { url: outer.url })).text).toBe(`Redirected to ${inner.url}/\n\ninner`)
})

test('size, redirects and schemes have limits', async () => {
  const { run, answer } = await toolBench()
  const { url } = await serve(({ url: path }, response) => {
    if (path === '/loop') response.writeHead(302, { location: '/loop' }).end()
    else if (path === '/file') response.writeHead(302, { location: 'file:///notes.txt' }).end()
    else if (path === '/long') response.end(`${'a'.repeat(40_000)}end`)
    else if (path === '/gone') response.writeHead(404).end('No such page')
    else response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(21 * 1024 * 1024)))
  })
  answer('chat')
  const fetched = async (path: string, offset?: number) => (await run('fetch_url', { url: url + path, offset })).text
  expect(await fetched('/loop')).toContain('more than 10 times')
  expect(await fetched('/file')).toContain('not an http or https address')
  expect(await fetched('/huge')).toContain('larger than 20 MB')
  expect(await fetched('/gone')).toBe('The server answered 404.\n\nNo such page')
  expect(await fetched('/long')).toContain('3 more characters from offset 40000')
  expect(await fetched('/long', 40_000)).toBe('end')
})
