import assert from 'node:assert/strict'
import { join } from 'node:path'
import { writeToyModel } from '../../src/testing/toy-model.ts'
import { counted, type Figure, figureOf, timing, under } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

/** What Prentice adds to the built-in engine's own work. The model is a toy, which reads a byte as a token. */
export async function* measureEngine(tokens: number): AsyncGenerator<Figure> {
  await using stage = await openStage({ watch: true })
  const { api, env, root } = stage
  const model = writeToyModel(join(root, 'toy.gguf'), { after: { '\n': 'OK' }, window: 32_768 })
  env.PRENTICE_MODEL = `local:${model}`
  const { id: chatId } = await api.chats.create({})
  async function say(text: string): Promise<void> {
    assert.equal((await api.chats.run({ chatId, text })).ending.reason, 'done')
  }

  yield await timing('Built-in engine: start to the first answer, with a toy model', {}, () => say('Hello'))
  await say('x'.repeat(tokens))
  const { messages } = await api.chats.run({ chatId, text: 'Thanks' })
  const usage = messages.findLast((message) => message.role === 'assistant')?.usage
  assert(usage && usage.inputTokens > tokens)
  const measure = `Built-in engine: read afresh for a short message after ${counted(tokens, 'tokens')}`
  yield figureOf(measure, 'tokens', usage.inputTokens - usage.cachedTokens, under(100))
}
