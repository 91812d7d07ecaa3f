import type { ModelProgress, ToolCall, Usage } from '../service.ts'
import type { PreparedRequest, Target } from './prepare.ts'
import type { Replay } from './replay.ts'

/** A reply as the server gave it, before it is judged. */
export interface RawReply {
  content: string
  reasoning: string
  calls: ToolCall[]
  /** In the words of chat completions. Missing if the stream ended early. */
  finishReason?: string
  usage?: Usage
  replay: Omit<Replay, 'origin' | 'prefix'>
}

export type OnDelta = (delta: Extract<ModelProgress, { delta: string }>) => void

/** One of the two APIs. Events are typed by their readers, since servers stray from the client's types. */
export interface WireApi<Event = never> {
  body(request: PreparedRequest, target: Target): object
  path: string
  read(events: AsyncIterable<Event>, onDelta: OnDelta): Promise<RawReply>
}
