import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

const MODEL_MS = 100

/** Each figure is a whole turn, in which every subagent makes one request. */
export async function* measureSubagents(counts: number[], runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, model, cwd } = stage
  model.script = (request) =>
    request.messages.at(-1).role === 'tool' ? 'Done.' : sleep(MODEL_MS).then(() => 'A report.')
  for (const count of counts) {
    const calls = Array.from({ length: count }, (_, at) => ({ name: 'task', arguments: { prompt: `Job ${at}` } }))
    yield await timing(`A turn with ${count} subagents, whose model takes ${MODEL_MS} ms`, { runs }, async () => {
      model.queue({ calls })
      const { messages } = await api.chats.run({ chatId: (await api.chats.create({ cwd })).id, text: 'Go.' })
      assert.equal(messages.filter(({ content }) => content.startsWith('A report.')).length, count)
    })
  }
}
