import { expect, test } from 'vitest'
import { costOf } from './catalog.ts'
import { presetOf } from './presets.ts'

const cost = (preset: string, model: string, inputTokens: number) =>
  costOf(presetOf({ preset, baseUrl: 'http://127.0.0.1' }), model, {
    inputTokens,
    cachedTokens: 1000,
    cacheWriteTokens: 2000,
    outputTokens: 100,
  })

test('cost counts cache reads and writes, for current and older models, and steps up with size', async () => {
  expect(await cost('openai', 'gpt-5.6-sol', 3500)).toBeCloseTo((500 * 4 + 1000 * 0.4 + 2000 * 5 + 100 * 20) / 1e6, 9)
  expect(await cost('openai', 'gpt-5.6-sol', 303_000)).toBeCloseTo(
    (3e5 * 8 + 1000 * 0.8 + 2000 * 10 + 100 * 30) / 1e6,
    9,
  )
  expect(await cost('anthropic', 'claude-sonnet-4-5', 3500)).toBeCloseTo(
    (500 * 3 + 1000 * 0.3 + 2000 * 3.75 + 100 * 15) / 1e6,
    9,
  )
  expect(await cost('openai', 'gpt-5', 3500)).toBeCloseTo((2500 * 1.25 + 1000 * 0.125 + 100 * 10) / 1e6, 9)
})
