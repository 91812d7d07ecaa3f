import type { ModelRequest } from '../service.ts'
import { partsOf } from './parts.ts'

/**
 * A reply's `replay`, when parts of its request were left out. Kept there, the list is stored with the chat, follows
 * its branches, and binds no other model.
 */
interface Recorded {
  leftOut: { model: string; keys: string[] }
  /** The backend's own. */
  replay?: unknown
}

export function withRecord(replay: unknown, model: string, keys: string[]): unknown {
  return keys.length ? ({ leftOut: { model, keys }, replay } satisfies Recorded) : replay
}

/** What this model's latest record lists, and the request with each `replay` as its backend gave it. */
export function readRecord(request: ModelRequest, model: string): { keys: string[]; request: ModelRequest } {
  let keys: string[] = []
  const messages = request.messages.map((message) => {
    const recorded = message.role === 'assistant' ? (message.replay as Partial<Recorded> | null | undefined) : undefined
    if (!recorded?.leftOut) return message
    if (recorded.leftOut.model === model) keys = recorded.leftOut.keys
    return { ...message, replay: recorded.replay }
  })
  return { keys, request: { ...request, messages } }
}

/** The names of the request's tools that this model is not sent, since it refused them. */
export function refusedToolsIn(request: ModelRequest, model: string): string[] {
  const { keys } = readRecord(request, model)
  if (keys.length === 0) return []
  return partsOf(request).flatMap(({ key, what }) => (what.kind === 'tool' && keys.includes(key) ? what.name : []))
}
