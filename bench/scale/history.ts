import assert from 'node:assert/strict'
import type { Proposal, Version } from '../../src/shared/contract/agents.ts'
import { FORMAL, obeyPrompt } from '../../src/testing/taught-model.ts'
import { counted, type Figure } from '../support/figures.ts'
import { seedChats } from '../support/seed-chats.ts'
import { openStage, type Stage } from '../support/stage.ts'
import { type Spot, timeSteps } from '../window/probes.ts'
import { CHAT_ROW, COMPOSER, dialogButton, message, screen, tab } from '../window/use.ts'
import { drive, type Job } from './driver.ts'
import { measureLaunch } from './launch.ts'
import { seedHistory } from './versions.ts'

/** What an owner does with an agent that has this many versions, and a tenth as many skills. */
export async function* measureHistory(count: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  await seedHistory(stage, count, Math.ceil(count / 10))
  await seedChats(stage.home, [{ id: 'taught', messages: Math.ceil(count / 20) * 2, textOf: () => 'Some talk.' }])
  obeyPrompt(stage.model)
  const size = counted(count, 'versions')
  yield* drive(stage, size, [...(await historyJobs(stage)), ...teachingJobs(stage)])
  yield await measureLaunch(stage, size)
}

async function historyJobs({ api }: Stage): Promise<Job[]> {
  const { agents } = api
  const { url } = await agents.serve({})
  const headers = { authorization: `Bearer ${(await agents.createToken({ role: 'owner' })).token}` }
  async function request(method: string, path: string, body?: object): Promise<Proposal> {
    const response = await fetch(`${url}/api/agents/default/${path}`, { method, headers, body: JSON.stringify(body) })
    assert(response.ok, `${path} answered ${response.status}`)
    return response.json()
  }
  let newest: Version
  /** The latest that the history was seeded with, in a place that moves with the rounds. */
  let note: Version
  return [
    {
      name: 'Opening the history',
      async before(round) {
        const { versions } = await agents.history({})
        newest = versions[0] ?? assert.fail('There is no history')
        note = versions.filter(({ summary }) => summary.startsWith('Note'))[1 + (round % 2)] ?? newest
      },
      library: () => agents.history({}),
      cli: () => ['agent', 'history', '--limit', '100'],
      http: () => request('GET', 'history'),
      window: ({ page }) => timeSteps(page, screen('Agent'), tab('History'), [CHAT_ROW, newest.summary]),
      gives: /Note \d/,
    },
    {
      name: 'A version’s diff',
      async library() {
        const [file] = await agents.compare({ to: note.commit })
        return agents.compareFile({ to: note.commit, path: file?.path ?? '' })
      },
      async window({ page }) {
        await page.locator(CHAT_ROW).first().hover()
        await page.mouse.wheel(0, 500)
        return timeSteps(page, [CHAT_ROW, note.summary], ['main', 'memory/'], ['ins', ''])
      },
      gives: /memory\//,
    },
    {
      name: 'Rolling back',
      library: async () => agents.apply({ ...(await agents.rollback({ commit: note.commit })), confirmHighRisk: true }),
      cli: () => ['agent', 'rollback', note.commit, '--yes'],
      async http() {
        const { id, hash } = await request('POST', 'rollback', { commit: note.commit })
        await request('POST', `pending/${id}/apply`, { hash, confirmHighRisk: true })
      },
      window: ({ page }) =>
        timeSteps(page, ['[role=row][aria-selected=true] button', 'Roll back'], dialogButton('Roll back'), [
          '[role=row][aria-selected=true]',
          'Current',
        ]),
      after: async () => assert.notEqual((await agents.history({})).versions[0]?.commit, newest.commit),
    },
  ]
}

function teachingJobs({ api }: Stage): Job[] {
  const { agents, chats, evidence } = api
  const chatId = 'taught'
  let proposalId = ''
  async function rejectAll(): Promise<void> {
    const pending = await agents.pending({})
    assert.notEqual(pending.length, 0)
    for (const { id } of pending) await agents.reject({ id })
  }
  return [
    {
      name: 'Trying a change, on both sides',
      before: async () => (proposalId = (await agents.propose({ intent: 'Speak formally', changes: [FORMAL] })).id),
      library: () =>
        Promise.all(
          (['current', 'proposed'] as const).map((side) => evidence.trial({ proposalId, side, request: 'Hello' })),
        ),
      async window({ page }) {
        const request: Spot = ['[aria-label="Request to try"]', '', 'Hello']
        await timeSteps(page, screen('Agent'), tab('Waiting'), tab('Try it'), request, ['main', ''])
        return timeSteps(page, ['main button:enabled', 'Try'], ['main', 'Hey there!'], ['main', 'Good day'])
      },
      gives: /Hey there.*Good day/,
      after: rejectAll,
    },
    {
      name: '/learn',
      before: (round) => chats.run({ chatId, text: `I only drink blend${round}` }),
      library: () => chats.run({ chatId, text: '/learn' }),
      cli: () => ['run', '/learn', '--session', chatId],
      async window({ page }, round) {
        await timeSteps(page, screen('Chats'), [CHAT_ROW, chatId], message('You drink'))
        return timeSteps(
          page,
          [COMPOSER, '', '/learn '],
          ['button[aria-label=Send]:enabled', ''],
          ['ins', `blend${round}`],
        )
      },
      after: rejectAll,
    },
  ]
}
