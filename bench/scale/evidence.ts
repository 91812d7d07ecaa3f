import assert from 'node:assert/strict'
import { obeyPrompt } from '../../src/testing/taught-model.ts'
import { type Figure, timing } from '../support/figures.ts'
import type { Stage } from '../support/stage.ts'

const CHECKS = 10
const MEMORY = 'memory/user.md'

/** What the history starts with, by path. Of its checks, only the first depends on the memory. */
export const FIRST_FILES: [string, string][] = [
  [MEMORY, '- The user is Ada.\n- The user drinks tea.\n'],
  ...Array.from({ length: CHECKS }, (_, at): [string, string] => [
    `checks/drink-${at}.yaml`,
    `prompt: What do I drink?\nexpect:\n  contains: ${at === 0 ? 'tea' : 'drink'}\n`,
  ]),
]
/** The change that breaks the first check, for somewhere in the history. */
export const BREAK = {
  summary: 'Switch to coffee',
  path: MEMORY,
  text: '- The user is Ada.\n- The user drinks coffee.\n',
}

export async function* measureEvidence({ api, model }: Stage, size: string): AsyncGenerator<Figure> {
  const { script, sideScript } = model
  obeyPrompt(model)
  yield await timing(`Finding the version that wrote each line, ${size}`, { runs: 3 }, async () => {
    const origins = await api.evidence.origins({ path: MEMORY })
    assert.deepEqual(
      origins.map(({ version }) => version.summary === BREAK.summary),
      [false, true],
    )
  })
  yield await timing(`Running ${CHECKS} checks, ${size}`, { runs: 3 }, async () =>
    assert.equal((await api.evidence.runChecks({})).filter(({ status }) => status === 'passed').length, CHECKS - 1),
  )
  yield await timing(`Finding the change to memory that broke a check, ${size}`, {}, async () => {
    const result = await api.evidence.bisect({ check: 'drink-0' })
    assert.equal(result.outcome === 'found' && result.version.summary, BREAK.summary)
  })
  Object.assign(model, { script, sideScript })
}
