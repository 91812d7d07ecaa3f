import assert from 'node:assert/strict'
import { counted, type Figure, timing } from '../support/figures.ts'
import { createWriter } from '../support/generated-text.ts'
import { openStage } from '../support/stage.ts'
import type { BenchOptions } from '../support/suite.ts'
import { measureLocomo } from './locomo.ts'

const FACTS_PER_FILE = 500

/** How well past chats are found, and what a large memory costs. The scale suite times the search. */
export async function* measureRecall({ locomo, runs, shrink }: BenchOptions): AsyncGenerator<Figure> {
  if (locomo) yield* measureLocomo(locomo)
  else console.error('For the LoCoMo figures, give --locomo <data/locomo10.json of snap-research/LoCoMo>.')
  for (const count of [1000, 10_000]) yield* measureMemory(Math.ceil(count / shrink), runs)
}

async function* measureMemory(count: number, runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, model } = stage
  const write = createWriter(count)
  const changes = Array.from({ length: Math.ceil(count / FACTS_PER_FILE) }, (_, file) => ({
    path: `memory/topic-${file}.md`,
    content: Array.from({ length: FACTS_PER_FILE }, (_, line) => `- ${write(50)} (note${file}x${line})\n`).join(''),
  }))
  const { id, hash } = await api.agents.propose({ agentId: 'default', changes })
  await api.agents.apply({ id, hash, confirmHighRisk: true })

  const size = counted(count, 'facts')
  const { id: chatId } = await api.chats.create({})
  yield await timing(`A turn, ${size}`, { runs }, async (run) => {
    await api.chats.run({ chatId, text: `What about note0x${run}?` })
    assert(JSON.stringify(model.requests.at(-1)).includes(`(note0x${run})`), 'The fact was not sent')
  })
  yield await timing(`\`prentice run\`, ${size}`, { runs: 3 }, () => stage.cli('run', 'What about note0x1?'))
  yield await timing(`Searching memory, ${size}`, { runs }, () =>
    api.agents.facts({ agentId: 'default', query: 'budget' }),
  )
}
