import { expect, test, vi } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { createNetworkJudge } from './network.ts'

vi.mock('node:dns/promises', () => ({ lookup: async () => [{ address: '10.1.2.3', family: 4 }] }))

test('an allowed name that leads into the private network takes an answer for that address', async () => {
  const { core, context, answer, questions } = await toolBench()
  const judge = () => createNetworkJudge(core.tools.toolbox.permissions, ['wiki.example.com'], context)
  expect(await judge().mayConnect('wiki.example.com', 443)).toBe(false)
  answer('once')
  expect(await judge().mayConnect('wiki.example.com', 443)).toEqual({ privateAddresses: ['10.1.2.3:443'] })
  expect(questions.map(({ notes }) => notes[0]?.text)).toEqual(Array(2).fill(expect.stringContaining('10.1.2.3:443')))
})
