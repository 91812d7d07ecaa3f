import type { ModelDetails, ProviderDraft } from '../../shared/contract/models.ts'
import type { ModelRef } from '../../shared/contract/settings.ts'
import type { Phrase } from '../../shared/i18n/phrase.ts'
import type { Image, ToolSpec } from '../base/tool.ts'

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

export type ModelMessage =
  | { role: 'user'; content: string; images?: Image[] }
  | AssistantMessage
  | { role: 'tool'; toolCallId: string; content: string; images?: Image[] }

export interface ModelRequest {
  system: string
  messages: ModelMessage[]
  tools: ToolSpec[]
  maxOutputTokens?: number
}

export interface Usage {
  inputTokens: number
  outputTokens: number
  cachedTokens: number
  /** In US dollars, where the price is known. */
  cost?: number
}

export interface ModelReply {
  message: AssistantMessage
  /** A reply cut by `length` has no tool calls, since they may be incomplete. */
  finish: 'stop' | 'length'
  usage?: Usage
}

export type ModelProgress =
  /** The exact JSON body, just before it is sent. */
  | { type: 'request'; body: unknown }
  | { type: 'text'; delta: string }
  | { type: 'reasoning'; delta: string }
  /** What was streamed so far is void, and the request will be sent again. */
  | { type: 'retry'; attempt: number; waitMs: number; cause: Phrase }

export interface Model {
  readonly ref: ModelRef
  /** In tokens; for a local server, the window that it really loaded. */
  readonly contextWindow: number
  readonly windowSource: ModelDetails['windowSource']
  /** Something the user should know, such as a window too small to work in. */
  readonly warning?: Phrase
  /** Throws `ContextOverflow`, the signal's reason, or a `PrenticeError` that names the cause. */
  complete(
    request: ModelRequest,
    options?: { signal?: AbortSignal; onProgress?: (progress: ModelProgress) => void },
  ): Promise<ModelReply>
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
}
