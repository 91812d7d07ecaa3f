import type { ModelDetails, ProviderDraft } from '../../shared/contract/models.ts'
import type { Effort } from '../../shared/contract/names.ts'
import type { ModelRef } from '../../shared/contract/settings.ts'
import type { Phrase } from '../../shared/i18n/phrase.ts'
import type { Image, ToolSpec } from '../base/tool.ts'

export const MAX_CALL_ID_LENGTH = 40
/** The most that providers take in one request. */
export const MAX_TOOLS = 128

export interface ToolCall {
  id: string
  name: string
  /** As the model wrote them, which may not be valid JSON. */
  arguments: string
}

export interface AssistantMessage {
  role: 'assistant'
  content: string
  toolCalls: ToolCall[]
  reasoning?: string
  /** What the provider wants back with this message, such as signatures. Plain JSON; store it untouched. */
  replay?: unknown
}

interface Input {
  content: string
  images?: Image[]
  /** Late tools: they can be called from this message on, and are not in the request's `tools`. */
  addsTools?: ToolSpec[]
}

export type ModelMessage =
  ({ role: 'user' } & Input) | AssistantMessage | ({ role: 'tool'; toolCallId: string } & Input)

export interface ModelRequest {
  system: string
  /** The part of `system` that holds the owner's rules. The request fails rather than go without any of it. */
  principles?: string
  messages: ModelMessage[]
  tools: ToolSpec[]
  /** It asks for the rest of a reply that was cut off. */
  isContinuation?: boolean
  maxOutputTokens?: number
  /** Unset, the model reasons as its maker set it to. */
  effort?: Effort
  /** The same for all requests that extend one another, so that they find one cache. Side requests have none. */
  chatKey?: string
  /** Its parent waits for it, and will then want its own cache. */
  isSubagent?: boolean
}

export interface Usage {
  inputTokens: number
  outputTokens: number
  /** Of the input, those read from the cache, and those written to it. */
  cachedTokens: number
  cacheWriteTokens?: number
  /** In US dollars, where the price is known. */
  cost?: number
}

export type LeftOut =
  | { kind: 'image'; id?: string }
  | { kind: 'tool' | 'field'; name: string }
  | { kind: 'text' | 'instructions'; excerpt: string }

export interface ModelReply {
  message: AssistantMessage
  /** A reply cut by `length` has no tool calls, since they may be incomplete. */
  finish: 'stop' | 'length'
  /** The output limit cut the reply inside a call, or after calls that therefore did not run. */
  lostCall?: { name?: string }
  /** The model wrote a call as text that cannot be run. The text is in `content`; `problem` is for the model to read. */
  malformedCall?: { name?: string; problem: string }
  /**
   * What the request went without for the first time, and the words of the refusal. With no refusal, the model takes
   * no images. `message.replay` keeps them out of this model's later requests.
   */
  leftOut?: { parts: LeftOut[]; refusal?: string }
  usage?: Usage
}

export type ModelProgress =
  /** The exact JSON body, just before it is sent. */
  | { type: 'request'; body: unknown }
  | { type: 'text'; delta: string }
  | { type: 'reasoning'; delta: string }
  /** What was streamed so far is void, and comes again: text has turned out to be reasoning, or the reverse. */
  | { type: 'reset' }
  /** What was streamed so far is void, and the request will be sent again. */
  | { type: 'retry'; attempt: number; waitMs: number; cause: Phrase }

export interface CompleteOptions {
  signal?: AbortSignal
  onProgress?(progress: ModelProgress): void
  /** Hears what each accepted request of a search for what was refused used, even if no reply comes in the end. */
  onProbe?(usage: Usage): void
}

/** How a model is named in what is stored about it. */
export const modelKey = ({ provider, model }: ModelRef): string => `${provider}/${model}`

export interface Model extends Readonly<ModelDetails> {
  readonly ref: ModelRef
  /** Whether a message's `addsTools` leave the cache whole. Where they would not, they are declared with `tools`. */
  readonly takesLateTools: boolean
  /** Throws `ContextOverflow`, the signal's reason, or a `PrenticeError` that names the cause. */
  complete(request: ModelRequest, options?: CompleteOptions): Promise<ModelReply>
}

/** The request did not fit. The provider may have said how large it was, and how large its window is. */
export class ContextOverflow extends Error {
  readonly reported: { requestTokens?: number; contextWindow?: number }

  constructor(message: string, reported: ContextOverflow['reported'] = {}) {
    super(message)
    this.reported = reported
  }
}

export interface Models {
  /** That model, or else the default one. With none set up, it throws an error that says what is needed. */
  get(ref?: ModelRef): Promise<Model>
  /** A model of a provider that need not be saved yet. */
  open(provider: string | ProviderDraft, model: string): Promise<Model>
  /** Which model `get()` would give, without reaching any server. */
  defaultRef(): ModelRef | undefined
  /** Has the built-in engine let go of the files in this folder. */
  unload(folder: string): Promise<void>
}
