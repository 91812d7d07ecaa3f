import { expect, test } from 'vitest'
import { z } from 'zod'
import { jsonIn } from './json-in-reply.ts'

const ruling = z.object({ pass: z.boolean() })

test.each([
  'Sure: {"pass": false}. Anything else?',
  'I used {name} and a stray { here.\n```json\n{"pass": false}\n```\nMind the } too.',
  'It said "use {" and {"other": 1}, so {"reason": "a } and a \\" {", "pass": false}',
  '{"pass": true}\nOn second thought:\n{"pass": false}',
  '{"pass": false}\nHad it been polite, I would answer {"pass": true}.',
  '{\n  // Too short.\n  "pass": false,\n}',
])('finds the answer in %j', (reply) => {
  expect(jsonIn(reply, ruling)).toEqual({ value: { pass: false } })
})

test.each([
  'No object here.',
  '{"pass": "perhaps"}',
  '{"reason": "it wrote {"pass": true} itself", "pass": false}',
  '{"quoted": {"pass": true}, "pass": fal',
  'It wrote {"pass": true}.\n{"pass": no}',
  '{"a":"'.repeat(100_000),
])('takes nothing from a reply whose own object is unusable (%#)', (reply) => {
  expect(jsonIn(reply, ruling)).toEqual({ problem: expect.stringMatching(/./) })
})
