import type { StoredMessage } from '../../storage/stored-message.ts'

export interface Tail {
  /** At most this many messages stay, unless the last batch alone has more. */
  messages: number
  tokens: number
  /** Whether the last batch stays whatever its size, because the model has yet to read it. */
  keepsLastBatch: boolean
}

/** Where each batch starts. A reply and the results of its calls are one batch, and are never parted. */
export function batchStarts(messages: StoredMessage[]): number[] {
  return messages.flatMap((message, index) => (message.role === 'tool' ? [] : [index]))
}

/** The index of the first message that stays word for word. */
export function firstKept(messages: StoredMessage[], size: (message: StoredMessage) => number, tail: Tail): number {
  let cut = messages.length
  let tokens = 0
  for (const start of batchStarts(messages).reverse()) {
    for (const message of messages.slice(start, cut)) tokens += size(message)
    const fits = tokens <= tail.tokens && messages.length - start <= tail.messages
    if (!fits && !(tail.keepsLastBatch && cut === messages.length)) break
    cut = start
  }
  return cut
}

/** The same, moved on to the start of a turn. Only the turn under way is ever cut in the middle. */
export function firstKeptTurn(messages: StoredMessage[], cut: number): number {
  const start = messages.findIndex((message, index) => index >= cut && message.role === 'user')
  return start === -1 ? cut : start
}
