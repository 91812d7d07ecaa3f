import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { call } from '../../src/testing/model-server.ts'
import { teach } from '../../src/testing/taught-model.ts'
import { counted, type Figure } from '../support/figures.ts'
import { createWriter } from '../support/generated-text.ts'
import { openStage } from '../support/stage.ts'
import { timeSteps } from '../window/probes.ts'
import { button, screen } from '../window/use.ts'
import { drive } from './driver.ts'
import { turnJob } from './turn-job.ts'

/** One loopback server plays a site, SearXNG, and a provider with a model for each kilobyte of the page. */
export async function* measureWeb(kilobytes: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api } = stage
  const write = createWriter(kilobytes)
  const many = <Item>(make: (at: number) => Item): Item[] => Array.from({ length: kilobytes }, (_, at) => make(at))
  const sections = many(
    (at) => `<section class="part"><h2>Part ${at}</h2><p>${write(400)} <a href="/${at}">${write(20)}</a></p>
      <ul><li><b>${write(40)}</b></li><li>${write(120)}</li></ul><pre><code>${write(80)}</code></pre>
      <table><tr><th>Name</th><th>Cost</th></tr><tr><td>${write(20)}</td><td>${at}</td></tr></table></section>`,
  )
  const results = many((at) => ({ title: `Result ${at}`, url: `https://example.com/${at}`, content: write(300) }))
  const routes: Record<string, [type: string, body: string]> = {
    '/page': ['text/html', `<!doctype html><title>Manual</title><nav>Home</nav><main>${sections.join('')}</main>`],
    '/search': ['application/json', JSON.stringify({ results })],
    '/v1/models': ['application/json', JSON.stringify({ data: many((at) => ({ id: `maker/model-${at}` })) })],
  }
  await using server = createServer(({ url = '' }, response) => {
    const [type, body] = routes[url.split('?')[0] ?? ''] ?? []
    response.writeHead(body ? 200 : 404, { 'content-type': type ?? 'text/plain' }).end(body)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`
  const address = `http://${host}`
  await teach(api, 'Allow the site', { path: 'tools/permissions.yaml', content: `hosts: ['${host}']\n` })
  await api.tools.setSearchService({ service: 'searxng', address })
  const { id: provider } = await api.models.saveProvider({ name: 'Many', baseUrl: `${address}/v1` })

  yield* drive(stage, counted(kilobytes, 'KB, results or models'), [
    turnJob(stage, 'Fetching a page', {
      skill: 'web',
      calls: () => [call('fetch_url', { url: `${address}/page` })],
      result: /## Part 1/,
    }),
    turnJob(stage, 'A web search', {
      skill: 'web',
      calls: () => [call('web_search', { query: 'cloud budget' })],
      result: /Result 1/,
    }),
    {
      name: 'Listing a provider’s models',
      library: () => api.models.list({ provider }),
      async window({ page }) {
        const time = await timeSteps(page, ['button[aria-label^="Model:"]', ''], ['[role=option]', 'model-1'])
        await page.keyboard.type('model-2', { delay: 50 })
        await page.keyboard.press('Escape')
        return time
      },
      gives: /model-1/,
    },
    {
      name: 'Listing the models for this computer',
      library: () => api.localModels.list(),
      cli: () => ['models', 'list', '--json'],
      async window({ page }) {
        const time = await timeSteps(page, screen('Settings'), button('Add a model'), ['[role=dialog]', ' GB'])
        await page.keyboard.press('Escape')
        return time
      },
      gives: /absent/,
    },
  ])
}
