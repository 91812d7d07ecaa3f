import { hash } from 'node:crypto'
import { lazy } from '../../base/lazy.ts'
import { imagesSentWith } from '../images.ts'
import { toolsAddedBy } from '../late-tools.ts'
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
  /** The Messages API's signed thinking, each block with how much of the reply came before it. */
  thinking?: { block: { type: string; signature?: string }; after: { chars: number; calls: number } }[]
}

/**
 * Stamps what came before the message at an index. Whatever changes an old message (clipping, dropping an image) also
 * changes its size, so only the first needs hashing.
 */
export function prefixStamps({ system, tools, messages }: ModelRequest): (index: number) => string {
  const head = lazy(() => {
    const specs = tools.map(({ name, description, parameters }) => [name, description, parameters])
    return hash('sha256', JSON.stringify([system, specs, messages[0]?.content])).slice(0, 16)
  })
  const sizes = lazy(() => {
    let size = 0
    return messages.map((message) => {
      const extras = imagesSentWith(message).length + toolsAddedBy(message).length
      return (size += message.content.length + extras)
    })
  })
  return (index) => `${head()}:${index}:${sizes()[index - 1] ?? 0}`
}

/** A signature is good only for the model that made it, and for some models only after the same prefix. */
export function usableReplay(stored: unknown, { origin, dialect }: Target, prefix: () => string): Replay | undefined {
  const replay = stored as Replay | null | undefined
  if (replay?.origin !== origin || dialect.replaysSigned === 'never') return undefined
  return dialect.replaysSigned === 'always' || replay.prefix === prefix() ? replay : undefined
}
