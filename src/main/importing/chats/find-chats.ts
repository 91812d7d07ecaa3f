import { tryOr } from '../../../shared/errors.ts'

/** Each chat has one such key. In a string its quotes would be escaped, so it can be found without counting any. */
const MESSAGES_KEY = /(?<!\\)"(?:mapping"\s{0,9}:\s{0,9}\{|chat_messages"\s{0,9}:\s{0,9}\[)/g
/** Only a chat's title, summary and dates come before that key. */
const MAX_HEAD_CHARS = 100_000

export const NEXT_CHAT: unique symbol = Symbol('next chat')
export type Piece = string | typeof NEXT_CHAT

/** Hands the text of a damaged export on, a little later, with a mark before each chat. */
export function createChatFinder(): { add(text: string): Piece[]; end(): Piece[] } {
  let held = ''
  /** Where the latest key ends. The next chat starts after it. */
  let searched = 0
  return {
    add(text) {
      const [pieces, base]: [Piece[], number] = [[], searched]
      held += text
      let from = 0
      for (const { index, 0: key } of held.slice(base).matchAll(MESSAGES_KEY)) {
        const start = startOfChat(held, base + index, Math.max(searched, base + index - MAX_HEAD_CHARS))
        searched = base + index + key.length
        if (start === undefined) continue
        pieces.push(held.slice(from, start), NEXT_CHAT)
        from = start
      }
      const kept = Math.max(from, held.length - MAX_HEAD_CHARS)
      pieces.push(held.slice(from, kept))
      held = held.slice(kept)
      searched = Math.max(0, searched - kept)
      return pieces
    },
    end: () => [held],
  }
}

/** Reads backwards from a key to the brace that opens its object. */
function startOfChat(text: string, key: number, limit: number): number | undefined {
  let [depth, inString] = [0, false]
  for (let at = key - 1; at >= limit; at--) {
    const char = text[at]
    if (char === '"' && !isEscaped(text, at)) inString = !inString
    else if (inString) continue
    else if (char === '}') depth++
    else if (char === '{' && depth-- === 0) return opensChat(text, at, key) ? at : undefined
  }
  return undefined
}

/** A member of another object is no chat. Reading backwards through damage may end at any brace of a sound one. */
function opensChat(text: string, brace: number, key: number): boolean {
  const isMember = /:\s*$/.test(text.slice(Math.max(0, brace - 9), brace))
  return !isMember && tryOr(() => JSON.parse(`${text.slice(brace, key)}"":0}`), undefined) !== undefined
}

function isEscaped(text: string, at: number): boolean {
  let start = at
  while (text[start - 1] === '\\') start--
  return (at - start) % 2 === 1
}
