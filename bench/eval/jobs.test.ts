import { expect, test } from 'vitest'
import { createApp } from '../../src/main/app.ts'
import { call, select } from '../../src/testing/model-server.ts'
import { testWorld } from '../../src/testing/test-app.ts'
import { hasFigure } from './job.ts'
import { HELD_OUT_JOBS } from './jobs/held-out.ts'
import { TUNING_JOBS } from './jobs/tuning.ts'
import { prentice } from './prentice.ts'
import { runJob } from './run-job.ts'

const JOBS = [...TUNING_JOBS, ...HELD_OUT_JOBS]

test.each(JOBS)('$name is not passed by repeating the request and doing nothing', ({ passes, messages, files }) => {
  expect(passes({ answer: `Done: ${messages.at(-1)}`, calls: [], proposed: {}, file: (path) => files?.[path] })).toBe(
    false,
  )
})

test('a figure counts however its thousands are written, and not as part of another', () => {
  expect(['是73,500元。', '73500.', '73\u202f500.0'].map((text) => hasFigure(text, 73_500))).toEqual([true, true, true])
  expect(['173500', '73500.5', '73, 500'].map((text) => hasFigure(text, 73_500))).toEqual([false, false, false])
})

test('a job is graded by what was done, not by what was said', async () => {
  const { model, env } = await testWorld()
  const run = (name) =>
    runJob(prentice(createApp), JOBS.find((job) => job.name === name)!, {
      env,
      skills: 0,
      minutes: 1,
      maxOutputTokens: 4096,
    })
  const changes = [{ path: 'memory/health.md', content: 'Allergic to peanuts.\n' }]

  model.queue('I will remember that you are allergic to peanuts.')
  expect(await run('teach-fact')).toMatchObject({ passed: false, requests: 1 })
  model.queue(select('update-agent'), call('update_agent', { intent: 'Remember an allergy', changes }), {
    content: 'Proposed.',
    usage: { prompt_tokens: 900, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 850 } },
  })
  expect(await run('teach-fact')).toMatchObject({ passed: true, requests: 3, afresh: 50 })
})
