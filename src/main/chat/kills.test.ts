import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { faultIn, testChat } from '../../testing/chat-bench.ts'

const KILLS = Number(process.env.PRENTICE_KILLS ?? 4)
const ROUNDS = 4

test.for(['reading the chat', 'the next turn'])('a kill in a long reply keeps its text for %s', async (first) => {
  const { model, cli, core, chats, chatId, messages } = await testChat()
  const words = Array.from({ length: 2000 }, (_, at) => `word${at} `).join('')
  model.queue({ content: words, pace: 20 })
  const child = cli(['run', 'Tell a long story', '--session', chatId])
  const saved = join(core.home.root, 'locks/replies', chatId)
  await vi.waitFor(() => expect(readFileSync(saved, 'utf8')).toMatch(/word[2-9]\d /), 60_000)
  expect((await messages()).map(({ role }) => role)).toEqual(['user'])
  child.kill('SIGKILL')
  await child

  if (first === 'reading the chat') expect((await messages()).at(-1)).toMatchObject({ incomplete: 'stopped' })
  model.queue('The end.')
  const permissions = { allow: [], attended: false }
  await core.chats.startTurn({ chatId, text: '/continue', origin: { kind: 'user' }, permissions }).ended
  const replies = (await messages()).filter(({ role }) => role === 'assistant').map(({ content }) => content)
  expect(replies).toEqual([words.slice(0, Math.max(replies[0]!.length, words.indexOf('word21 '))), 'The end.'])
  expect(JSON.stringify(model.requests.findLast(({ tools }) => tools).messages)).toContain('word20 ')
  expect((await chats.get({ chatId })).ending).toEqual({ reason: 'done' })
})

test('a kill loses nothing that was finished, and no tool runs twice', { timeout: KILLS * 20_000 }, async () => {
  const { model, cli, say, cwd, chats, chatId, messages } = await testChat()
  await say('/use files')
  const moments = fc.sample(fc.tuple(fc.nat(ROUNDS - 1), fc.nat(25)), { seed: 3, numRuns: KILLS, unbiased: true })
  let written = 0

  for (const [round, [killAfterRequest, delay]] of moments.entries()) {
    const child = cli(['run', `Round ${round}`, '--session', chatId, '--allow', 'files'])
    let requests = 0
    model.script = () => {
      if (requests === killAfterRequest) void sleep(delay).then(() => child.kill('SIGKILL'))
      if (requests++ === ROUNDS) return { content: 'Never finished. '.repeat(100), pace: 50 }
      const write = () => ({ name: 'write_file', arguments: { path: `out/${++written}`, content: 'x' } })
      return { calls: [write(), write(), write()] }
    }
    expect((await child).signal).toBe('SIGKILL')
    const sentBefore = model.requests.at(-1).messages.slice(1)
    const files = existsSync(join(cwd, 'out')) ? readdirSync(join(cwd, 'out')) : []
    rmSync(join(cwd, 'out'), { recursive: true, force: true })
    expect(await chats.get({ chatId })).toMatchObject({ activity: 'idle', ending: { reason: 'interrupted' } })

    model.script = () => 'Recovered.'
    expect((await chats.run({ chatId, text: '/continue', allow: ['files'] })).text).toBe('Recovered.')
    expect(existsSync(join(cwd, 'out'))).toBe(false)
    const resumed = model.requests.at(-1)
    expect(faultIn(resumed)).toBeUndefined()
    expect(resumed.messages.slice(1, sentBefore.length + 1)).toEqual(sentBefore)

    // Whatever did happen, the model is not told that it did not.
    const all = await messages()
    for (const file of files.filter((name) => /^\d+$/.test(name))) {
      const { id } = all.flatMap((m) => m.toolCalls ?? []).find((made) => made.arguments.includes(`"out/${file}"`))
      expect(all.find((message) => message.toolCallId === id).content).not.toContain('did not run')
    }
    await say('/clear')
    await say('/use files')
  }
})
