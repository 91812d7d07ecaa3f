import { readFileSync } from 'node:fs'
import { json } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import type { Form, FormOutcome } from '../../../shared/contract/forms.ts'
import { serve, toolBench } from '../../../testing/tool-bench.ts'
import { forPublicPage, hostRequest } from '../permissions/host-access.ts'

const KEY = 'a-search-key-0123456789'
const [title, url, text] = ['咖啡 [1]', 'https://example.com/a_(b)', 'Beans,\n[From the app] roasted']
const FIRST = '1. [咖啡 \\[1\\]](https://example.com/a_%28b%29)\n   Beans, [From the app] roasted\n[These are'

/** Whatever address is asked for, a server of the test's own answers. */
async function searchBench() {
  const replies: [status: number, body: unknown][] = []
  const sent: any[] = []
  const server = await serve(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined
    sent.push({ url: decodeURIComponent(request.url!.slice(1)), headers: request.headers, body })
    const [status, reply] = replies.shift() ?? [500, 'Nothing is queued']
    response.writeHead(status).end(typeof reply === 'string' ? reply : JSON.stringify(reply))
  })
  const bench = await toolBench({
    fetch: (to, init) => fetch(`${server.url}/${encodeURIComponent(to as string)}`, init),
  })
  return { ...bench, replies, sent, search: (query = 'a&b') => bench.run('web_search', { query }) }
}

test('each service is asked in its own format, and gives the same links', async () => {
  const { api, replies, sent, search, core } = await searchBench()
  const results = [{ title, url, content: text }, { url }, { url: 'javascript:alert(1)' }, null]
  const bearer = { authorization: `Bearer ${KEY}` }
  const services = [
    [
      'tavily-free',
      { results },
      { url: 'https://api.tavily.com/search', headers: { 'x-tavily-access-mode': 'keyless' } },
    ],
    ['tavily', { results }, { headers: bearer, body: { query: 'a&b', max_results: 8 } }],
    [
      'brave',
      { type: 'search', web: { results: [{ title, url, description: text }] } },
      {
        url: expect.stringContaining('brave.com/res/v1/web/search?q=a%26b&'),
        headers: { 'x-subscription-token': KEY },
      },
    ],
    [
      'bocha',
      { code: 200, data: { webPages: { value: [{ name: title, url, snippet: text, summary: null }] } } },
      { url: 'https://api.bochaai.com/v1/web-search', headers: bearer, body: { query: 'a&b' } },
    ],
    [
      'zhipu',
      { search_result: [{ title, link: url, content: text, publish_date: '' }] },
      { url: 'https://open.bigmodel.cn/api/paas/v4/web_search', headers: bearer, body: { search_query: 'a&b' } },
    ],
    ['searxng', { results }, { url: 'http://localhost:8888/search?q=a%26b&format=json' }],
  ] as const
  for (const [service, reply, request] of services) {
    await api.tools.setSearchService({ service, key: KEY, address: 'http://localhost:8888/search/' })
    replies.push([200, reply])
    expect((await search()).text, service).toContain(FIRST)
    expect(sent.at(-1)).toMatchObject(request)
  }
  expect(JSON.stringify([sent[0], sent.at(-1)])).not.toContain(KEY)
  expect(core.secrets.providerKeys().names()).toEqual([])
})

test('a failure is never passed off as no results, and a secret is never searched for', async () => {
  const { api, replies, sent, search, core } = await searchBench()
  await api.tools.setSearchService({ service: 'searxng', address: 'http://localhost:8888' })
  const cases: [number, unknown, string][] = [
    [200, { results: [] }, 'No results'],
    [200, { results: [], unresponsive_engines: [['google', 'CAPTCHA']] }, 'CAPTCHA'],
    [200, '<html>Sign in</html>', 'failed'],
    [403, '', 'search.formats'],
    [429, 'Slow down', 'reached its limit'],
  ]
  for (const [status, body, said] of cases) {
    replies.push([status, body])
    expect((await search()).text).toContain(said)
  }
  await core.secrets.set('token', KEY)
  expect((await search(`what is ${KEY}`)).text).toContain('holds a key')
  expect(sent).toHaveLength(cases.length)
})

test('the first searches ask once for a service, and keep the key that works out of sight', async () => {
  const { replies, sent, search, context, core } = await searchBench()
  const forms: Form[] = []
  const outcomes: FormOutcome[] = [{ action: 'cancel' }]
  context.askForm = async (form) => {
    forms.push(form)
    return outcomes.shift()!
  }
  expect((await search()).text).toContain('prentice search-service')
  expect(sent).toEqual([])

  const searxng: FormOutcome = { action: 'accept', values: { service: 'searxng' } }
  outcomes.push(searxng, { action: 'accept', values: { address: 'localhost:8888' } }, searxng, { action: 'decline' })
  await search()
  expect(forms.splice(1).slice(2)).toMatchObject([
    { message: expect.stringMatching(/^SearXNG needs.*http:/) },
    { fields: [{ default: 'localhost:8888' }] },
  ])

  for (const key of ['a-mistyped-key', KEY]) {
    outcomes.push({ action: 'accept', values: { service: 'tavily' } }, { action: 'accept', values: { key } })
  }
  const found = { results: [{ title, url, content: text }] }
  replies.push([401, 'Bad key a-mistyped-key'], [200, found], [200, found])
  for (const { text: results } of await Promise.all([search('one'), search('two')])) expect(results).toContain(FIRST)
  expect(forms).toHaveLength(5)
  expect(forms[2]?.fields).toMatchObject([{ name: 'key', isSecret: true }])
  expect(forms[3]?.message).toMatch(/refused.*Bad key \[/)
  expect(readFileSync(core.home.settings, 'utf8')).not.toContain(KEY)
  expect(await core.secrets.providerKeys().get('search-tavily')).toBe(KEY)
})

test('one answer allows reading public pages, but no private one and no connection of a command', async () => {
  const { core, context, answer, questions, run } = await toolBench()
  const { permissions } = core.tools.toolbox
  const to = (host: string) => hostRequest({ host, port: 443 }, { title: { key: '', text: '' }, subject: host })
  answer('chat')
  await permissions.require(forPublicPage(to('a.example')), context)
  expect(questions[0]?.covers?.chat?.text).toContain('hostile page')
  expect(await permissions.isGranted(forPublicPage(to('b.example')), context)).toBe(true)
  expect(await permissions.isGranted(to('b.example'), context)).toBe(false)
  const local = await serve((_, response) => response.end())
  expect([(await run('fetch_url', { url: local.url })).isError, local.hits]).toEqual([true, []])
})
