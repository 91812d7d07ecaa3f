import { getBOMEncoding } from '@exodus/bytes/encoding.js'

export const MAX_CHAT_CHARS = 50_000_000
const KEPT_START_CHARS = 2000

export interface ObjectText {
  text: string
  /** With a flaw, `text` may be only the start. */
  flaw?: 'tooLarge' | 'cutOff'
}

const [QUOTE, BACKSLASH, OPEN, CLOSE, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\{}[]')

/**
 * The text of each outermost object in a stream of JSON. A streaming parser would stop at the first mistake. Parsed
 * one by one, a damaged or oversized chat costs only itself.
 */
export async function* splitObjects(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<ObjectText> {
  let decoder: InstanceType<typeof TextDecoder> | undefined
  const state: ScanState = { depth: 0, inString: false, escaped: false, inList: false }
  let held = ''
  let isTooLarge = false
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8')
    const text = decoder.decode(chunk, { stream: true })
    for (const { start, end } of scan(text, state)) {
      if (!isTooLarge) held += text.slice(start, end)
      if (held.length > MAX_CHAT_CHARS) [held, isTooLarge] = [held.slice(0, KEPT_START_CHARS), true]
      if (end === undefined) break
      yield { text: held, flaw: isTooLarge ? 'tooLarge' : undefined }
      held = ''
      isTooLarge = false
    }
  }
  if (state.depth > 0 || state.inList) yield { text: held, flaw: 'cutOff' }
}

interface ScanState {
  depth: number
  inString: boolean
  escaped: boolean
  inList: boolean
}

/** Where the outermost objects lie in this piece of the text. One that goes on in the next piece has no end. */
function scan(text: string, state: ScanState): { start: number; end?: number }[] {
  const spans = []
  let { depth, inString, escaped, inList } = state
  let start = 0
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (escaped) escaped = false
    else if (inString) {
      if (code === BACKSLASH) escaped = true
      else if (code === QUOTE) inString = false
    } else if (code === QUOTE) inString = true
    else if (code === OPEN) {
      if (depth++ === 0) start = at
    } else if (depth === 0) inList = code === OPEN_LIST || (inList && code !== CLOSE_LIST)
    else if (code === CLOSE && --depth === 0) spans.push({ start, end: at + 1 })
  }
  Object.assign(state, { depth, inString, escaped, inList })
  return depth > 0 ? [...spans, { start }] : spans
}
