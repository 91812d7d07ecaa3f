import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testGate } from '../../testing/gate.ts'
import { cliPath } from '../../testing/world.ts'

test('serve runs what is due; killed in the run, it is not run again; `run` runs it now', async () => {
  const { propose, cli, model, cwd, env, api } = await testGate()
  const content = `prompt: Sum up\nat: ${new Date().toISOString()}\nallow: web`
  const { id } = await propose({ path: 'routines/总结.yaml', content })
  const { stderr: review } = await cli(['agent', 'apply', id, '--yes'])
  expect(review).toMatch(/When: Once, on .*Without asking: Search and read the web.*runs as soon as you approve/s)

  model.queue({ raw: () => undefined }, 'The sum.')
  const serve = execa(process.execPath, [cliPath, 'serve', '--port', '0'], {
    cwd,
    env,
    extendEnv: false,
    reject: false,
  })
  onTestFinished(() => void serve.kill('SIGKILL'))
  await vi.waitUntil(() => model.requests.length === 1, 30_000)
  expect(await api.routines.list({})).toMatchObject([{ lastRun: { outcome: 'running' } }])
  serve.kill('SIGKILL')
  await serve

  await api.routines.keepTime()
  expect(await api.routines.runs({ agentId: 'default', name: '总结' })).toMatchObject([{ outcome: 'interrupted' }])
  expect(await cli(['routines', 'run', '总结'])).toMatchObject({ stdout: 'The sum.', exitCode: 0 })
  expect(model.requests).toHaveLength(2)
})
