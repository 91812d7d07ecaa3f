import { expect, test, vi } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { createNetworkJudge } from './network.ts'

vi.mock('node:dns/promises', () => ({
  lookup: async (host: string) => (host.startsWith('wiki') ? [{ address: '10.1.2.3', family: 4 }] : []),
}))

test('an allowed name that leads into the private network takes an answer for that address', async () => {
  const { core, context, answer, questions } = await toolBench()
  const judge = () => createNetworkJudge(core.tools.toolbox.permissions, ['wiki.example.com'], context)
  expect(await judge().mayConnect('wiki.example.com', 443)).toBe(false)
  answer('once')
  expect(await judge().mayConnect('wiki.example.com', 443)).toEqual({ privateAddresses: ['10.1.2.3:443'] })
  expect(questions.map(({ notes }) => notes[0]?.text)).toEqual(Array(2).fill(expect.stringContaining('10.1.2.3:443')))
})

test('one answer covers the usual registries, and no other host or port', async () => {
  const { core, context, answer, questions } = await toolBench()
  async function allowed(...endpoints: [string, number][]) {
    const judge = createNetworkJudge(core.tools.toolbox.permissions, [], context)
    return (await Promise.all(endpoints.map((endpoint) => judge.mayConnect(...endpoint)))).map(Boolean)
  }
  answer('once', 'chat')
  expect(await allowed(['pypi.org', 443], ['files.pythonhosted.org', 443])).toEqual([true, true])
  expect(await allowed(['registry.npmjs.org', 443])).toEqual([true])
  expect(await allowed(['pypi.org', 443], ['static.crates.io', 443])).toEqual([true, true])
  expect(questions.map(({ title }) => title.key)).toEqual(Array(2).fill('tools.ask.registries'))
  expect(await allowed(['upload.pypi.org', 443], ['pypi.org', 22])).toEqual([false, false])
})
