import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, globSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { type Mishap, startMockHub } from '../../../testing/mock-hub.ts'
import { openCore, testWorld } from '../../../testing/test-app.ts'
import { chooseFile, modelFiles, parseHubName } from './hub-names.ts'
import { fitsMemory, recommendedFor } from './listed.ts'

const gguf = (bytes: number) => randomBytes(bytes).fill('GGUF', 0, 4)
const WEIGHTS = gguf(300_000)
const PARTS = [gguf(1000), gguf(2000)] as const
const NAME = 'maker/Tiny-GGUF:Q4_K_M'

async function setUp() {
  const hub = await startMockHub({
    'maker/Tiny-GGUF': {
      'README.md': Buffer.from('# Tiny'),
      'mmproj-Q4_K_M.gguf': Buffer.from('projector'),
      'Q8_0/Tiny 模型-Q8_0-00002-of-00002.gguf': PARTS[1],
      'Q8_0/Tiny 模型-Q8_0-00001-of-00002.gguf': PARTS[0],
      'Tiny-Q4_K_M.gguf': WEIGHTS,
    },
    'maker/Junk': { 'Junk.gguf': Buffer.from('junk') },
    'maker/Tiny': { 'model.safetensors': Buffer.from('weights') },
    'unsloth/Qwen3.5-4B-GGUF': { 'Qwen3.5-4B-Q4_K_M.gguf': WEIGHTS },
  })
  onTestFinished(hub.close)
  const world = await testWorld()
  Object.assign(world.env, { HF_ENDPOINT: `${hub.address}/`, PRENTICE_MODEL: undefined })
  const { core, api } = openCore(world)
  return {
    hub,
    world,
    core,
    api,
    files: (pattern = '*.gguf') =>
      globSync(join(world.home, 'models/*', pattern))
        .sort()
        .map((path) => readFileSync(path)),
    ranges: () => hub.requests.flatMap((line) => /bytes=(\d+)/.exec(line)?.[1] ?? []).map(Number),
    state: async () => (await api.localModels.list()).models.find((model) => model.name === NAME),
  }
}

const dropAfter =
  (bytes: number): Mishap =>
  (response, rest) =>
    response.write(rest.subarray(0, bytes), () => response.socket?.end())
const stallAfter =
  (bytes: number): Mishap =>
  (response, rest) =>
    response.write(rest.subarray(0, bytes))

test('the CLI downloads a listed model, makes it the default, keeps it out of backups and removes it', async () => {
  const { world, hub, files, api } = await setUp()
  expect((await world.cli(['models', 'list'])).stdout).toMatch(/qwen3\.5-4b +2\.7 GB +Not downloaded/)
  await expect(api.models.details({ provider: 'built-in', model: 'qwen3.5-4b' })).rejects.toThrow(
    'prentice models download qwen3.5-4b',
  )
  expect(hub.requests).toEqual([])

  const { stdout, stderr } = await world.cli(['models', 'download', 'Qwen3.5-4B'])
  expect([stderr, stdout]).toEqual([
    'Downloading qwen3.5-4b (300 kB)',
    'Qwen3.5 4B is ready, and is the default model.',
  ])
  expect(files()).toEqual([WEIGHTS])
  expect(await api.models.list({ provider: 'built-in' })).toEqual(['qwen3.5-4b'])

  const backup = join(world.root, 'backup.zip')
  await api.system.backup({ file: backup })
  expect(readFileSync(backup).length).toBeLessThan(WEIGHTS.length)
  await api.system.restore({ file: backup })
  expect(files()).toEqual([WEIGHTS])

  expect((await world.cli(['models', 'remove', 'qwen3.5-4b'])).stdout).toContain('frees 300 kB')
  expect(files('*')).toEqual([])
  expect(readFileSync(join(world.home, 'settings.json'), 'utf8')).not.toContain('qwen')
})

test('a dropped connection goes on from where it ended, and so does a paused download after a restart', async () => {
  const { world, hub, core, api, files, ranges, state } = await setUp()
  hub.mishaps.push(dropAfter(1000), stallAfter(2000))
  const first = api.localModels.download({ name: 'maker/Tiny-GGUF' })
  await expect.poll(state).toMatchObject({ state: 'downloading', receivedBytes: 3000, bytes: WEIGHTS.length })
  await api.localModels.pause({ name: NAME })
  expect(await first).toBeUndefined()
  expect(await state()).toMatchObject({ state: 'partial' })
  await core.close()

  expect(await openCore(world).api.localModels.download({ name: 'hf.co/maker/Tiny-GGUF' })).toMatchObject({
    state: 'ready',
  })
  expect(ranges()).toEqual([0, 1000, 3000])
  expect(files()).toEqual([WEIGHTS])
})

test('a server that ignores the range, and a second process on the same download, do no harm', async () => {
  const { world, hub, api, files, state } = await setUp()
  const goOn = Promise.withResolvers<void>()
  hub.mishaps.push(
    (response, rest) =>
      response.write(rest.subarray(0, 5000), () => void goOn.promise.then(() => response.end(rest.subarray(5000)))),
    (response) => {
      response.removeHeader('content-range')
      response.writeHead(200).end(WEIGHTS)
    },
  )
  const first = api.localModels.download({ name: NAME })
  await expect.poll(state).toMatchObject({ receivedBytes: 5000 })
  await openCore(world).api.localModels.download({ name: NAME })
  goOn.resolve()
  expect(await first).toMatchObject({ state: 'ready' })
  expect(files('*.gguf*')).toEqual([WEIGHTS])
})

test('a file with the wrong hash is deleted, and the next try mends it', async () => {
  const { hub, api, files } = await setUp()
  hub.mishaps.push((response, rest) => response.end(Buffer.from(rest).fill(0, 10, 20)))
  await expect(api.localModels.download({ name: NAME })).rejects.toThrow('arrived damaged')
  expect(files('*.gguf*')).toEqual([])
  expect((await api.models.overview()).defaultModel).toBeUndefined()
  await api.localModels.download({ name: NAME })
  expect(files()).toEqual([WEIGHTS])
})

test('a sign-in page in place of the file is refused, and what had come is kept', async () => {
  const { hub, api, state } = await setUp()
  const page: Mishap = (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Sign in')
  hub.mishaps.push(dropAfter(1000), page, page, page)
  await expect(api.localModels.download({ name: NAME })).rejects.toThrow('does not answer as Hugging Face does')
  expect(await state()).toMatchObject({ state: 'partial', receivedBytes: 1000 })
})

test('a download that stalls shows what has come', async () => {
  const { hub, api, core } = await setUp()
  const told: number[] = []
  core.events.on('localModels.downloading', ({ receivedBytes }) => told.push(receivedBytes))
  hub.mishaps.push(stallAfter(1000))
  const download = api.localModels.download({ name: NAME })
  await expect.poll(() => told.at(-1), { timeout: 5000 }).toBe(1000)
  await api.localModels.pause({ name: NAME })
  await download
})

test('when the default model is removed, another that is ready takes its place', async () => {
  const { api } = await setUp()
  for (const name of [NAME, 'qwen3.5-4b']) await api.localModels.download({ name })
  await api.localModels.remove({ name: NAME })
  expect((await api.models.overview()).defaultModel).toMatchObject({ model: 'qwen3.5-4b' })
})

test('removing a model stops its download', async () => {
  const { hub, api, files, state } = await setUp()
  hub.mishaps.push(stallAfter(1000))
  const download = api.localModels.download({ name: NAME })
  await expect.poll(state).toMatchObject({ receivedBytes: 1000 })
  await api.localModels.remove({ name: 'maker/tiny-gguf' })
  expect([await download, files('*')]).toEqual([undefined, []])
})

test('a split model comes whole, from the mirror that the settings name', async () => {
  const { world, hub, api, files } = await setUp()
  delete world.env.HF_ENDPOINT
  await api.localModels.configure({ hub: hub.address })
  const model = await api.localModels.download({ name: 'maker/Tiny-GGUF:q8_0' })
  expect(model).toMatchObject({ name: 'maker/Tiny-GGUF:Q8_0', title: 'Tiny 模型-Q8_0', bytes: 3000 })
  expect(files()).toEqual(PARTS)
})

test('choosing a mirror moves a download that has stalled', async () => {
  const [{ world, hub, api, files, state }, mirror] = [await setUp(), await setUp()]
  delete world.env.HF_ENDPOINT
  await api.localModels.configure({ hub: hub.address })
  hub.mishaps.push(stallAfter(1000))
  const download = api.localModels.download({ name: NAME })
  await expect.poll(state).toMatchObject({ receivedBytes: 1000 })
  await api.localModels.configure({ hub: mirror.hub.address })
  await download
  expect([mirror.ranges(), files()]).toEqual([[1000], [WEIGHTS]])
})

test('a download follows the proxy, and one that the disk cannot hold is refused before it begins', async () => {
  const { world } = await setUp()
  const asked: string[] = []
  const huge = { path: 'Huge.gguf', lfs: { oid: 'a'.repeat(64), size: 9e15 } }
  const proxy = createServer(({ url = '' }, response) => {
    asked.push(url)
    response.end(JSON.stringify(url.includes('/tree/') ? [huge] : { sha: 'b'.repeat(40) }))
  }).listen(0, '127.0.0.1')
  await once(proxy, 'listening')
  onTestFinished(() => proxy.close().closeAllConnections())
  const env = {
    ...world.env,
    HF_ENDPOINT: 'http://hub.invalid',
    HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as any).port}`,
  }
  await expect(openCore(world, { env }).api.localModels.download({ name: 'maker/Huge' })).rejects.toThrow(
    /needs 9000000\.2 GB, and the disk of .* has .* free/,
  )
  expect(asked).toEqual([expect.stringMatching(/^http:\/\/hub\.invalid\/api/), expect.stringContaining('/tree/')])
  expect(existsSync(join(world.home, 'models'))).toBe(false)
})

test.each([
  ['maker/Nothing', 'has no public model maker/Nothing'],
  ['maker/Junk', 'is not a GGUF model'],
  ['maker/Tiny', 'has no GGUF file'],
  ['maker/Tiny-GGUF:Q2_K', 'It has: Q8_0, Q4_K_M.'],
  ['../../etc', 'There is no model named'],
])('%s is refused with what to do', async (name, message) => {
  await expect((await setUp()).api.localModels.download({ name })).rejects.toThrow(message)
})

test.each([
  ['a/b', 'm-Q4_K_M.gguf'],
  ['hf:a/b:ud-q4_k_xl', 'm-UD-Q4_K_XL.gguf'],
  ['a/b/m.F16.gguf', 'm.F16.gguf'],
  ['https://huggingface.co/a/b/tree/main', 'm-Q4_K_M.gguf'],
  ['https://hf-mirror.com/a/b/resolve/main/m.F16.gguf?download=true', 'm.F16.gguf'],
  ['https://huggingface.co/a/b/blob/main/Q8/m-Q8_0-00002-of-00002.gguf', 'Q8/m-Q8_0-00001-of-00002.gguf'],
])('%s means %s', (name, file) => {
  const parts = ['Q8/m-Q8_0-00001-of-00002.gguf', 'Q8/m-Q8_0-00002-of-00002.gguf']
  const files = modelFiles(['mmproj-F16.gguf', 'm.F16.gguf', 'm-UD-Q4_K_XL.gguf', 'm-Q4_K_M.gguf', ...parts])
  expect(parseHubName(name)?.repo).toBe('a/b')
  expect(chooseFile(parseHubName(name)!, files)).toBe(file)
})

test('the recommendation follows the memory', () => {
  expect([4, 6, 8, 64].map((gigabytes) => recommendedFor(gigabytes * 2 ** 30))).toEqual([
    'qwen3.5-2b',
    'qwen3.5-2b',
    'qwen3.5-4b',
    'qwen3.5-4b',
  ])
  expect([16, 32].map((gigabytes) => fitsMemory(22.1e9, gigabytes * 2 ** 30))).toEqual([false, true])
})
