import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openCore } from '../../testing/test-app.ts'
import { bareApp, json, refusal, startWireServer } from '../../testing/wire.ts'
import { presetOf } from './presets.ts'

const key = 'sk-typed-in-the-window'
const list = { '/v1/models': json({ data: [{ id: 'b' }, { id: 'a' }, { id: 'text-embedding-3-small' }] }) }
const keychain = {
  encrypt: async (text: string) => Buffer.from(text).reverse(),
  decrypt: async (bytes: Uint8Array) => Buffer.from(bytes).reverse().toString(),
}
const keysSeenBy = ({ seen }: { seen: { headers: any }[] }) => [
  ...new Set(seen.map(({ headers }) => headers.authorization)),
]

test('with nothing set up, the error says what is needed', async () => {
  const { core, world } = await bareApp()
  await expect(core.models.get()).rejects.toThrow(/OPENAI_BASE_URL, OPENAI_API_KEY and PRENTICE_MODEL/)
  world.env.OPENAI_BASE_URL = world.model.url
  await expect(core.models.get()).rejects.toThrow(/Set PRENTICE_MODEL/)
  world.env.OPENAI_BASE_URL = 'not an address'
  await expect(core.models.get()).rejects.toThrow(/OPENAI_BASE_URL must be/)
})

test('a provider is listed, tested and saved, and its key never comes back', async () => {
  const server = await startWireServer(list)
  const { api, core, world } = await bareApp()
  const draft = { baseUrl: ` ${server.url}/chat/completions/ `, key: `${key}\n` }
  expect(await api.models.list({ provider: draft })).toEqual(['a', 'b'])
  await api.models.test({ provider: draft, model: 'a' })
  const saved = await api.models.saveProvider(draft)
  await api.models.setDefault({ provider: saved.id, model: 'a' })
  expect(saved).toMatchObject({ baseUrl: server.url, hasKey: true })
  const replies = await Promise.all([
    api.models.overview(),
    api.settings.get(),
    api.settings.secrets(),
    api.models.detect(),
  ])
  expect(JSON.stringify(replies) + readFileSync(core.home.settings, 'utf8')).not.toContain(key)

  await openCore(world).api.models.test({ provider: saved.id, model: 'a' })
  expect(keysSeenBy(server)).toEqual([`Bearer ${key}`])

  await api.models.removeProvider({ id: saved.id })
  expect(await api.models.overview()).toMatchObject({ providers: [], defaultModel: undefined })
  expect(readFileSync(core.home.secrets, 'utf8')).not.toContain(key)
})

test('the connection test gives its verdict without retrying', async () => {
  const server = await startWireServer()
  const { api } = await bareApp({ PRENTICE_CONTEXT_WINDOW: '9000' })
  server.answers.push(refusal(503, 'Loading model'))
  await expect(api.models.test({ provider: { baseUrl: server.url }, model: 'a' })).rejects.toThrow(/Loading model/)
  await expect(api.models.list({ provider: { baseUrl: server.url } })).rejects.toThrow(/no list of models/)
  await expect(api.models.list({ provider: { baseUrl: server.url, key: 'sk-一\ntwo' } })).rejects.toThrow(
    /Paste it again/,
  )
})

test('no key goes to a host that it was not given for', async () => {
  const [paired, other] = [await startWireServer(list), await startWireServer(list)]
  const { api, core } = await bareApp({
    OPENAI_BASE_URL: paired.url,
    OPENAI_API_KEY: 'sk-environment',
    PRENTICE_PROBE_URLS: other.url,
  })
  const { id } = await api.models.saveProvider({ baseUrl: paired.url, key })
  await api.models.detect()
  for (const draftId of [undefined, id, 'environment'])
    await api.models.list({ provider: { id: draftId, baseUrl: other.url } })
  core.settings.update(() => ({ providers: [{ id, baseUrl: other.url }] }))
  await api.models.test({ provider: id, model: 'a' })
  expect(keysSeenBy(other)).toEqual([undefined])
})

test('a key in the keychain is not on disk, and the CLI says which variable replaces it', async () => {
  const server = await startWireServer(list)
  const { api, core, world } = await bareApp({}, { keychain })
  const { id } = await api.models.saveProvider({ baseUrl: server.url, key })
  expect(readFileSync(core.home.secrets, 'utf8')).not.toContain(key)
  await api.models.list({ provider: id })

  const listWith = (env: object) => openCore(world, { env: { ...world.env, ...env } }).api.models.list({ provider: id })
  await expect(listWith({ OPENAI_BASE_URL: world.model.url, OPENAI_API_KEY: 'elsewhere' })).rejects.toThrow(
    /set PRENTICE_KEY_CUSTOM\./,
  )
  await listWith({ PRENTICE_KEY_CUSTOM: 'named' })
  await listWith({ OPENAI_BASE_URL: server.url, OPENAI_API_KEY: 'paired' })
  expect(keysSeenBy(server)).toEqual([`Bearer ${key}`, 'Bearer named', 'Bearer paired'])
})

test('the environment and running servers are found, and told apart by what they answer', async () => {
  const servers = await Promise.all([
    startWireServer({ ...list, '/api/ps': json({ models: [] }) }),
    startWireServer({ ...list, '/props': json({ default_generation_settings: { n_ctx: 4096 } }) }),
    startWireServer({ ...list, '/api/v0/models': json({ data: [] }) }),
    startWireServer({ '/v1/models': (response) => response.end('<p>Some other program') }),
  ])
  const { api, world } = await bareApp({ PRENTICE_PROBE_URLS: servers.map(({ url }) => url).join() })
  Object.assign(world.env, world.model.env)
  expect((await api.models.detect()).map(({ id, name }) => id ?? name)).toEqual([
    'environment',
    'Ollama',
    'llama.cpp',
    'LM Studio',
  ])
})

test('PRENTICE_MODEL names a model of the saved provider, unless the environment has an address', async () => {
  const { api, core, world } = await bareApp({ PRENTICE_MODEL: 'small' })
  const { id } = await api.models.saveProvider({ baseUrl: world.model.url })
  await api.models.setDefault({ provider: id, model: 'large' })
  expect(core.models.defaultRef()).toEqual({ provider: id, model: 'small' })
  world.env.OPENAI_BASE_URL = world.model.url
  expect(core.models.defaultRef()).toEqual({ provider: 'environment', model: 'small' })
})

test('a cloud provider is known by its host alone', () => {
  const addresses = ['https://api.deepseek.com/v1', 'https://api.moonshot.cn/v1', 'https://api.openai.com.example/v1']
  expect(addresses.map((baseUrl) => presetOf({ baseUrl }).id)).toEqual(['deepseek', 'kimi', 'custom'])
})
