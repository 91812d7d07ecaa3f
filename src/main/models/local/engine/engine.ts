import { lazy } from '../../../base/lazy.ts'
import type { RawReply } from '../../backend.ts'
import type { ModelRequest } from '../../service.ts'
import { formatOf } from './format.ts'
import { generate, outputLimit, type Turn } from './generate.ts'
import { inspect, load } from './load.ts'
import { createPrompt } from './prompt.ts'
import { type EngineOptions, type Library, Refused } from './protocol.ts'
import { createSlots } from './slots.ts'

/** A request that leaves less room than this for its reply does not fit. */
const MIN_REPLY_TOKENS = 256

export interface Engine {
  /** The window that the model will be loaded with, if memory allows. */
  contextWindow(): Promise<number>
  /** Loads the model first if need be. Throws `Refused`, or the signal's reason. */
  complete(request: ModelRequest, turn: Turn): Promise<RawReply & { contextWindow: number }>
}

export function createEngine(library: Library, options: EngineOptions): Engine {
  const contextWindow = lazy(() => inspect(library, options))
  const waiting = new Set<Turn>()
  const loaded = lazy(async () => {
    const report = (done: number): void =>
      waiting.forEach(({ emit }) => emit({ type: 'progress', stage: 'loading', done }))
    report(0)
    const { model, context } = await load(library, options, await contextWindow(), report)
    return { model, format: formatOf(library, model), slots: createSlots(context), window: context.contextSize }
  })

  return {
    contextWindow,
    async complete(request, turn) {
      waiting.add(turn)
      const { model, format, slots, window } = await loaded().finally(() => waiting.delete(turn))
      const prompt = createPrompt(library, format, request)
      const tokens = prompt.text.tokenize(model.tokenizer)
      // Left to itself, the library would drop history until the rest fits, and say nothing.
      if (tokens.length + MIN_REPLY_TOKENS > window) {
        throw new Refused({ reason: 'overflow', requestTokens: tokens.length, contextWindow: window })
      }
      const chatKey = request.isSubagent ? undefined : request.chatKey
      const need = { chatKey, tokens, size: tokens.length + outputLimit(request) + MIN_REPLY_TOKENS }
      const reply = await slots.use(need, (slot) =>
        generate(library, { request, prompt, tokens, slot, temperature: options.temperature }, turn),
      )
      return { ...reply, contextWindow: window }
    },
  }
}
