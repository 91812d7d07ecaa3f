import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { openCore, testWorld } from '../../../testing/test-app.ts'
import { type Toy, writeToyModel } from '../../../testing/toy-model.ts'
import { cliPath } from '../../../testing/world.ts'
import { ContextOverflow, type ModelRequest } from '../service.ts'

const ENDLESS = { '\n': 'x', x: 'x' }
const POLL = { timeout: 30_000, interval: 100 }
const asking = (content: string, maxOutputTokens?: number): ModelRequest => ({
  system: '',
  messages: [{ role: 'user', content }],
  tools: [],
  chatKey: 'chat',
  maxOutputTokens,
})

async function setUp(after: Toy['after']) {
  const world = await testWorld()
  const path = writeToyModel(join(world.root, 'toy 模型.gguf'), { after })
  Object.assign(world.env, {
    PRENTICE_MODEL: `local:${path}`,
    PRENTICE_LOCAL_THREADS: '1',
    PRENTICE_CONTEXT_WINDOW: '',
  })
  /** The ids of the engines that run this test's model. */
  async function engines() {
    const { stdout } = await execa`ps -A -ww -o pid,args`
    return stdout.split('\n').flatMap((line) => (line.includes(`"path":"${world.root}`) ? [Number.parseInt(line)] : []))
  }
  return { world, path, engines }
}

test.skipIf(process.platform === 'win32')(
  'the engine is stopped, overflows, crashes and idles, and is none the worse',
  async () => {
    const { world, engines } = await setUp(ENDLESS)
    const { core } = openCore(world)
    const model = await core.models.get()
    expect(model).toMatchObject({ contextWindow: 16_384, windowSource: 'engine' })

    const stop = new AbortController()
    const stopped = model.complete(asking('Hi'), {
      signal: stop.signal,
      onProgress: ({ type }) => type === 'text' && stop.abort(new Error('Stop')),
    })
    await expect(stopped).rejects.toThrow('Stop')
    await expect(model.complete(asking('a'.repeat(20_000)))).rejects.toThrow(ContextOverflow)
    expect((await model.complete(asking('Hi', 2))).usage?.cachedTokens).toBeGreaterThan(10)

    const [pid] = await engines()
    const crashed = model.complete(asking('Hi'))
    process.kill(pid!, 'SIGKILL')
    await expect(crashed).rejects.toThrow('The built-in engine stopped (SIGKILL)')

    world.env.PRENTICE_LOCAL_IDLE_SECONDS = '0'
    expect((await model.complete(asking('Hi', 2))).message.content).toBe('xx')
    await expect.poll(engines, POLL).toEqual([])
  },
)

test.skipIf(process.platform === 'win32')('the engine ends with a CLI that is killed', async () => {
  const { world, engines } = await setUp(ENDLESS)
  const cli = execa(process.execPath, [cliPath, 'run', 'Hi'], {
    env: world.env,
    cwd: world.cwd,
    reject: false,
  })
  await expect.poll(engines, POLL).toHaveLength(1)
  cli.kill('SIGKILL')
  await expect.poll(engines, POLL).toEqual([])
})

test('a missing file, a file that is no model and a bad setting are each named', async () => {
  const { world, path } = await setUp(ENDLESS)
  const { api } = openCore(world)
  await expect(api.localModels.addFile({ path: '~/gone.gguf' })).rejects.toThrow(
    `There is no model file at ${join(world.userHome, 'gone.gguf')}`,
  )
  writeFileSync(path, 'version https://git-lfs.github.com/spec/v1')
  await expect(api.localModels.addFile({ path })).rejects.toThrow('toy 模型.gguf is damaged, or is not a GGUF model')
  expect((await api.settings.get()).localModels).toBeUndefined()
  world.env.PRENTICE_LOCAL_THREADS = 'many'
  await expect(api.models.details(undefined)).rejects.toThrow('PRENTICE_LOCAL_THREADS must be a number from 1 to 512')
})
