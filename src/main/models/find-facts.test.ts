import { expect, test } from 'vitest'
import { type Answer, bareApp, json, refusal, startWireServer, user } from '../../testing/wire.ts'

async function modelAt(routes: Record<string, Answer>, env: NodeJS.ProcessEnv = {}) {
  const server = await startWireServer(routes)
  return { server, ...(await bareApp({ OPENAI_BASE_URL: server.url, PRENTICE_MODEL: 'qwen', ...env })) }
}

const listing = (entry: object) =>
  json({
    data: [
      { id: 'other', ...entry, max_model_len: 999 },
      { id: 'qwen', ...entry },
    ],
  })
const props = { '/props': json({ default_generation_settings: { n_ctx: 20_000 } }) }

test.each<[string, Record<string, Answer>]>([
  ['llama.cpp', { ...props, '/v1/models': listing({ meta: { n_ctx_train: 131_072 } }) }],
  ['Ollama', { '/api/ps': json({ models: [{ name: 'qwen:latest', context_length: 20_000 }] }) }],
  [
    'LM Studio',
    { '/api/v0/models': listing({ state: 'loaded', max_context_length: 131_072, loaded_context_length: 20_000 }) },
  ],
  ['vLLM', { '/v1/models': listing({ max_model_len: 20_000 }) }],
  ['OpenRouter', { '/v1/models': listing({ context_length: 20_000 }) }],
])('the window is the one that %s reports', async (_name, routes) => {
  const { api } = await modelAt(routes)
  expect(await api.models.details(undefined)).toEqual({ contextWindow: 20_000, windowSource: 'server' })
})

test('Ollama is made to load the model, and a small window gets its remedy', async () => {
  const models: object[] = []
  const { api } = await modelAt({
    '/api/ps': json({ models }),
    '/api/generate': (response, { model }) => (models.push({ name: model, context_length: 2048 }), response.end('{}')),
  })
  const { contextWindow, warning } = await api.models.details(undefined)
  expect(contextWindow).toBe(2048)
  expect(warning?.text).toContain('OLLAMA_CONTEXT_LENGTH')
})

test('a guess gives way to what an overflow error tells', async () => {
  const { core, server } = await modelAt({})
  const model = await core.models.get()
  expect(model.windowSource).toBe('guess')
  server.answers.push(refusal(400, 'maximum context length is 9000 tokens'))
  await expect(model.complete({ system: '', messages: [user('Hi')], tools: [] })).rejects.toThrow(/does not fit/)
  expect((await core.models.get()).contextWindow).toBe(9000)
})

test('a saved override beats the server and the catalog, until it is cleared', async () => {
  const { api, server } = await modelAt({})
  const { id } = await api.models.saveProvider({ preset: 'openai', baseUrl: server.url })
  const ref = { provider: id, model: 'gpt-4o' }
  await api.models.setContextWindow({ ...ref, tokens: 50_000 })
  expect(await api.models.details(ref)).toMatchObject({ contextWindow: 50_000, windowSource: 'settings' })
  await api.models.setContextWindow(ref)
  expect(await api.models.details(ref)).toMatchObject({ contextWindow: 128_000, windowSource: 'catalog' })
})

test('PRENTICE_CONTEXT_WINDOW beats all, asks no server, and must be a number', async () => {
  const { core, server, world } = await modelAt(props, { PRENTICE_CONTEXT_WINDOW: '4000' })
  expect((await core.models.get()).contextWindow).toBe(4000)
  expect(server.seen).toEqual([])
  world.env.PRENTICE_CONTEXT_WINDOW = '32k'
  await expect(core.models.get()).rejects.toThrow(/PRENTICE_CONTEXT_WINDOW.*32k/)
})

test('an Ollama cloud model has its whole window, and is not loaded', async () => {
  const shown = { model_info: { 'qwen3.context_length': 262_144 }, capabilities: ['completion', 'tools'] }
  const routes = { '/api/ps': json({ models: [] }), '/api/show': json(shown) }
  const { api, server } = await modelAt(routes, { PRENTICE_MODEL: 'qwen:480b-cloud' })
  expect(await api.models.details(undefined)).toEqual({
    contextWindow: 262_144,
    windowSource: 'server',
    seesImages: false,
  })
  expect(server.seen.map(({ path }) => path)).not.toContain('/api/generate')
})

test('a model that LM Studio has unloaded is not taken to be tiny, and is asked about again once it has answered', async () => {
  const entry = { id: 'qwen', state: 'not-loaded', max_context_length: 131_072 }
  const { core } = await modelAt({ '/api/v0/models': json({ data: [entry] }) })
  const idle = await core.models.get()
  expect(idle).toMatchObject({ contextWindow: 32_768, windowSource: 'guess', warning: undefined })
  Object.assign(entry, { state: 'loaded', loaded_context_length: 64_000 })
  await idle.complete({ system: '', messages: [user('Hi')], tools: [] })
  expect((await core.models.get()).contextWindow).toBe(64_000)
})

test.each<[string, object]>([
  [
    'openrouter',
    {
      context_length: 90_000,
      top_provider: { max_completion_tokens: 4000 },
      architecture: { input_modalities: ['text'] },
    },
  ],
  ['anthropic', { max_input_tokens: 90_000, max_tokens: 4000, capabilities: { image_input: { supported: false } } }],
])("%s's own list gives the window, the output limit and whether a model sees", async (preset, entry) => {
  const { api, core, server } = await modelAt({ '/v1/models': json({ data: [{ id: 'new', ...entry }] }) })
  const { id } = await api.models.saveProvider({ preset, baseUrl: server.url })
  const model = await core.models.get({ provider: id, model: 'new' })
  expect(model).toMatchObject({ contextWindow: 90_000, seesImages: false })
  server.answers.push(refusal(404, 'Enough'))
  await expect(model.complete({ system: '', messages: [user('Hi')], tools: [] })).rejects.toThrow(/Enough/)
  expect(server.seen.at(-1)?.body.max_tokens).toBe(4000)
})

test.each([
  ['openai', 'gpt-6.2-sol', { contextWindow: 272_000, priceStepsAt: 272_000 }],
  ['anthropic', 'claude-opus-5-6', { contextWindow: 1_000_000 }],
  ['anthropic', 'claude-sonnet-4-5', { contextWindow: 200_000 }],
  ['glm', 'glm-5.3', { contextWindow: 1_000_000, seesImages: false }],
  ['custom', 'anthropic/claude-opus-5.6', { contextWindow: 1_000_000 }],
])('the catalog knows %s %s', async (preset, model, details) => {
  const { api, core, server } = await modelAt({})
  const { id } = await api.models.saveProvider({ preset, baseUrl: server.url })
  expect(await core.models.get({ provider: id, model })).toMatchObject({ ...details, windowSource: 'catalog' })
})
