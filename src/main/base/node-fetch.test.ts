import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { expect, test } from 'vitest'
import { testApp } from '../../testing/test-app.ts'
import { json, startWireServer } from '../../testing/wire.ts'
import { createNodeFetch } from './node-fetch.ts'

async function servers() {
  const proxy = await startWireServer({ 'http://models.test/v1/models': json('by proxy') })
  const local = await startWireServer({ '/v1/models': json('direct') })
  return { proxy, local, host: new URL(proxy.url).host }
}

test.each(['http://', ''])('a proxy in the environment is used, written with "%s"', async (scheme) => {
  const { host } = await servers()
  const response = await createNodeFetch({ HTTP_PROXY: scheme + host })('http://models.test/v1/models')
  expect(await response.json()).toBe('by proxy')
})

test.each(['127.0.0.1', 'localhost'])('%s never goes through a proxy', async (name) => {
  const { proxy, local, host } = await servers()
  const response = await createNodeFetch({ HTTP_PROXY: host })(`${local.url.replace('127.0.0.1', name)}/models`)
  expect([await response.json(), proxy.seen]).toEqual(['direct', []])
})

test('a proxy that is no address is named, without its password', async () => {
  const asking = createNodeFetch({ HTTP_PROXY: 'http://me:secret@' })('http://models.test/v1/models')
  await expect(asking).rejects.toThrow(/^HTTP_PROXY or HTTPS_PROXY is not an address such as http:..host:port$/)
})

test('a redirect to this computer leaves the proxy', async () => {
  const { local } = await servers()
  const proxy = await startWireServer({
    'http://models.test/moved': json('', 302, { location: `${local.url}/models` }),
  })
  const response = await createNodeFetch({ HTTP_PROXY: new URL(proxy.url).host })('http://models.test/moved')
  expect([await response.json(), proxy.seen.length]).toEqual(['direct', 1])
})

test.each(['127.0.0.1', 'localhost'])('a proxy on %s that has stopped is blamed, and not the server', async (name) => {
  const proxy = createServer().listen(0, '127.0.0.1')
  await once(proxy, 'listening')
  const host = `${name}:${(proxy.address() as AddressInfo).port}`
  await once(proxy.close(), 'close')
  const send = createNodeFetch({ HTTP_PROXY: `http://me:secret@${host}` })
  for (const scheme of ['http', 'https'])
    await expect(send(`${scheme}://models.test/`)).rejects.toThrow(
      `the proxy at ${host} cannot be reached: ECONNREFUSED`,
    )
  await expect(send(`http://${host}/`)).rejects.toThrow('fetch failed')

  const { api } = await testApp({ fetch: send })
  const { id: provider } = await api.models.saveProvider({ baseUrl: 'https://models.test/v1' })
  await expect(api.models.list({ provider })).rejects.toThrow('Your proxy does not answer')
})
