import { randomInt } from 'node:crypto'
import type { LlamaChatResponseChunk, LlamaModel, Token } from 'node-llama-cpp'
import type { Effort } from '../../../../shared/contract/names.ts'
import type { RawReply } from '../../backend.ts'
import type { ModelRequest, ToolCall } from '../../service.ts'
import { prefill } from './prefill.ts'
import type { Prompt } from './prompt.ts'
import type { EngineEvent, Library } from './protocol.ts'
import type { Slot } from './slots.ts'
import { replayOf } from './spacing.ts'

const OUTPUT_TOKENS = { chat: 8192, side: 2048 }
/** A thought is closed after this many tokens, and the answer follows. Small models can think in circles. */
const THOUGHT_TOKENS: Record<Effort, number> = { off: 0, low: 512, medium: 2048, high: 4096, max: Infinity }
/** For a file that recommends none. Always taking the likeliest token makes reasoning models repeat themselves. */
const SAMPLING = { temp: 0.6, top_k: 20, top_p: 0.95, min_p: 0 }
/** Room for what the library writes itself, such as the end of a call. */
const MARGIN_TOKENS = 32

export interface Turn {
  signal: AbortSignal
  emit(event: EngineEvent): void
}

interface Job {
  request: ModelRequest
  prompt: Prompt
  tokens: Token[]
  slot: Slot
  temperature: number | undefined
}

export function outputLimit({ maxOutputTokens, chatKey }: ModelRequest): number {
  return maxOutputTokens ?? OUTPUT_TOKENS[chatKey === undefined ? 'side' : 'chat']
}

function samplingOf(model: LlamaModel, temperature: number | undefined): object {
  const { sampling } = model.fileInfo.metadata.general as { sampling?: Partial<typeof SAMPLING> }
  const { temp, top_k: topK, top_p: topP, min_p: minP } = { ...SAMPLING, ...sampling }
  // The library's seed is the current second, and its penalty on repeats spoils text that must be copied exactly.
  return { temperature: temperature ?? temp, topK, topP, minP, seed: randomInt(2 ** 31), repeatPenalty: false }
}

export async function generate(library: Library, job: Job, { signal, emit }: Turn): Promise<RawReply> {
  const { request, prompt, tokens, slot } = job
  const { sequence } = slot
  signal.throwIfAborted()
  // The last token is left to the library, which needs one to generate from.
  const cachedTokens = await prefill(slot, tokens.slice(0, -1), signal, (done) =>
    emit({ type: 'progress', stage: 'reading', done }),
  )
  emit({ type: 'progress', stage: 'reading', done: 1 })

  let content = ''
  let thought: string | undefined
  function onResponseChunk({ segmentType, text: delta }: LlamaChatResponseChunk): void {
    if (segmentType === 'thought') thought = (thought ?? '') + delta
    else content += delta
    if (delta) emit({ type: segmentType === 'thought' ? 'reasoning' : 'text', delta })
  }
  const calls: ToolCall[] = []
  let isInCall = false
  const windowFull = new AbortController()
  const maxTokens = Math.min(outputLimit(request), sequence.contextSize - tokens.length - MARGIN_TOKENS)
  // Nobody wants to wait for a model to think about a title.
  const effort = request.effort ?? (request.chatKey === undefined && !request.tools.length ? 'off' : 'medium')
  const writtenBefore = sequence.tokenMeter.usedOutputTokens
  const chat = new library.LlamaChat({ contextSequence: sequence, chatWrapper: prompt.wrapper })

  const isCut = await chat
    .generateResponse(prompt.history, {
      ...samplingOf(sequence.model, job.temperature),
      signal: AbortSignal.any([signal, windowFull.signal]),
      maxTokens,
      budgets: { thoughtTokens: Math.min(THOUGHT_TOKENS[effort], Math.floor(maxTokens * 0.75)) },
      // Reached only if calls overran the margin. The library cannot be told to keep the history, only to stop.
      contextShift: { strategy: () => (windowFull.abort(), { chatHistory: [{ type: 'model', response: [] }] }) },
      functions: prompt.functions,
      onResponseChunk,
      // Arguments are taken as written, so that the call can be written back exactly.
      onFunctionCallParamsChunk({ callIndex, functionName: name, paramsChunk, done }) {
        const call = (calls[callIndex] ??= { id: '', name, arguments: '' })
        call.arguments += paramsChunk
        isInCall = !done
      },
    })
    .then(
      ({ metadata }) => metadata.stopReason === 'maxTokens',
      (error) => {
        // The tool says what is wrong with its arguments, in words that the model can act on.
        if (error instanceof library.LlamaJsonSchemaValidationError) return false
        if (windowFull.signal.aborted) return true
        throw error
      },
    )
    .finally(() => chat.dispose())

  const cut = isInCall ? calls.pop() : undefined
  return {
    content,
    reasoning: thought ?? '',
    calls: calls.map((call) => ({ ...call, arguments: call.arguments.trimEnd() })),
    finish: isCut ? 'length' : 'stop',
    cutCall: cut && { name: cut.name },
    usage: {
      inputTokens: tokens.length,
      cachedTokens,
      outputTokens: sequence.tokenMeter.usedOutputTokens - writtenBefore,
    },
    replay: replayOf(thought, content.split('<tool_call>')[0] ?? ''),
  }
}
