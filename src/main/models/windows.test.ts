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
  expect(await api.models.details(ref)).toEqual({ contextWindow: 50_000, windowSource: 'settings' })
  await api.models.setContextWindow(ref)
  expect(await api.models.details(ref)).toEqual({ contextWindow: 128_000, windowSource: 'catalog' })
})

test('PRENTICE_CONTEXT_WINDOW beats all, asks no server, and must be a number', async () => {
  const { core, server, world } = await modelAt(props, { PRENTICE_CONTEXT_WINDOW: '4000' })
  expect((await core.models.get()).contextWindow).toBe(4000)
  expect(server.seen).toEqual([])
  world.env.PRENTICE_CONTEXT_WINDOW = '32k'
  await expect(core.models.get()).rejects.toThrow(/PRENTICE_CONTEXT_WINDOW.*32k/)
})
