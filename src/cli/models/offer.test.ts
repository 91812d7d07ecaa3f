import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createApp } from '../../main/app.ts'
import type { Failure } from '../../shared/errors.ts'
import { startMockHub } from '../../testing/mock-hub.ts'
import { testWorld } from '../../testing/test-app.ts'
import { writeToyModel } from '../../testing/toy-model.ts'
import { createTerminal } from '../terminal.ts'
import { offerLocalModel } from './offer.ts'

test('after a misspelt name or a failed download the offer is made again, and takes a dropped file', async () => {
  const { home, userHome, cwd } = await testWorld()
  const hub = await startMockHub({})
  onTestFinished(hub.close)
  const app = createApp({ userHome, cwd, env: { PRENTICE_HOME: home, HF_ENDPOINT: hub.address } })
  onTestFinished(() => app.close())
  const file = writeToyModel(join(cwd, 'my model (1).gguf'), { after: {} })
  const typed = ['qwen3.5-7b', 'y', file.replace(/[ ()]/g, '\\$&')]
  const failures: string[] = []
  const terminal = {
    ...createTerminal({ json: false }),
    notice() {},
    failure: ({ key }: Failure) => void failures.push(key),
    ask: async () => typed.shift() ?? '',
  }

  await offerLocalModel({ app, terminal, args: [], options: {}, agentId: 'default', cwd })
  expect(failures).toEqual(['localModels.errors.unknownName', 'localModels.errors.noRepo'])
  expect((await app.api.models.overview()).defaultModel).toEqual({ provider: 'built-in', model: file })
})
