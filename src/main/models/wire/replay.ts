import { hash } from 'node:crypto'
import { lazy } from '../../base/lazy.ts'
import type { ModelRequest } from '../service.ts'
import type { Target } from './prepare.ts'

/** What a provider wants back with one of its replies. Chats store it, so fields may only be added. */
export interface Replay {
  origin: string
  prefix: string
  /** The field that plain reasoning arrived in. */
  reasoningField?: string
  /** OpenRouter's `reasoning_details`. */
  details?: Record<string, unknown>[]
  /** Gemini's `extra_content`, by the position of its call. */
  callExtras?: (object | null)[]
  /** The Responses API's encrypted reasoning items. */
  items?: object[]
  /** Whether the Responses API meant the text as commentary or as the answer. */
  phase?: string
}

/**
 * Stamps what came before the message at an index. Chats only append, except when they compact or leave out old
 * turns, and both change the first message or the count; so the messages in between need no hashing.
 */
export function prefixStamps({ system, tools, messages }: ModelRequest): (index: number) => string {
  const head = lazy(() => {
    const specs = tools.map(({ name, description, parameters }) => [name, description, parameters])
    return hash('sha256', JSON.stringify([system, specs, messages[0]?.content])).slice(0, 16)
  })
  return (index) => `${head()}:${index}`
}

/** A signature is good only for the model that made it, and for some models only after the same prefix. */
export function usableReplay(stored: unknown, { origin, dialect }: Target, prefix: () => string): Replay | undefined {
  const replay = stored as Replay | null | undefined
  if (replay?.origin !== origin || dialect.replaysSigned === 'never') return undefined
  return dialect.replaysSigned === 'always' || replay.prefix === prefix() ? replay : undefined
}
