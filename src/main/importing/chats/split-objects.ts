import { getBOMEncoding } from '@exodus/bytes/encoding.js'
import { createChatFinder, NEXT_CHAT, type Piece } from './find-chats.ts'

export const MAX_CHAT_CHARS = 50_000_000
const KEPT_START_CHARS = 2000

export interface ObjectText {
  /** Of one that cannot be read, this may be only the start. */
  text: string
  value?: Record<string, unknown>
  flaw?: 'tooLarge' | 'cutOff' | SyntaxError
}

const [QUOTE, BACKSLASH, OPEN, CLOSE, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\{}[]')

/**
 * Each outermost object in a stream of JSON. A streaming parser would stop at the first mistake. Parsed one by one, a
 * damaged or oversized chat costs only itself.
 */
export async function* splitObjects(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<ObjectText> {
  let decoder: InstanceType<typeof TextDecoder> | undefined
  let reader = new Reader(false)
  let finder: ReturnType<typeof createChatFinder> | undefined

  function* read(pieces: Piece[]): Generator<ObjectText> {
    for (const piece of pieces) {
      if (piece !== NEXT_CHAT) yield* reader.read(piece)
      else {
        yield* reader.leftOver()
        reader = new Reader(reader.wasInList || reader.state.inList)
      }
    }
  }

  /** After damage, quotes and braces may not balance. So from there on, each chat is found by its keys and read afresh. */
  function startOver(): Generator<ObjectText> {
    const { unread, wasInList } = reader
    reader = new Reader(wasInList)
    finder = createChatFinder()
    return read(finder.add(unread))
  }

  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8')
    const text = decoder.decode(chunk, { stream: true })
    yield* read(finder?.add(text) ?? [text])
    if (reader.flaw && !finder) yield* startOver()
  }
  if (!finder) yield* startOver()
  yield* read(finder?.end() ?? [])
  const { unread, flaw, state } = reader
  if (flaw) yield* reader.leftOver()
  else if (state.depth > 0 || state.inList) yield { text: unread, flaw: 'cutOff' }
}

/** Reads objects until one has a flaw. */
class Reader {
  readonly state: ScanState
  /** All that has come since the last sound object. */
  unread = ''
  wasInList: boolean
  flaw: ObjectText['flaw']
  #start = 0

  constructor(inList: boolean) {
    this.state = { depth: 0, inString: false, escaped: false, inList }
    this.wasInList = inList
  }

  *read(text: string): Generator<ObjectText> {
    if (this.unread.length > MAX_CHAT_CHARS) return
    let at = 0
    for (const { start, end, inList } of this.flaw ? [] : scan(text, this.state)) {
      if (start !== undefined) this.#start = this.unread.length + start - at
      if (end === undefined) break
      const object = parsed((this.unread + text.slice(at, end)).slice(this.#start))
      this.flaw = object.flaw
      if (this.flaw) break
      yield object
      this.unread = ''
      this.wasInList = inList
      at = end
    }
    this.unread += text.slice(at)
    if (this.unread.length > MAX_CHAT_CHARS) this.flaw ??= 'tooLarge'
  }

  *leftOver(): Generator<ObjectText> {
    if (!this.flaw && this.state.depth === 0) return
    const text = this.unread.slice(this.#start)
    yield {
      text: this.flaw === 'tooLarge' ? text.slice(0, KEPT_START_CHARS) : text,
      flaw: this.flaw ?? parsed(text).flaw,
    }
  }
}

function parsed(text: string): ObjectText {
  if (text.length > MAX_CHAT_CHARS) return { text, flaw: 'tooLarge' }
  try {
    return { text, value: JSON.parse(text) }
  } catch (error) {
    return { text, flaw: error as SyntaxError }
  }
}

interface ScanState {
  depth: number
  inString: boolean
  escaped: boolean
  inList: boolean
}

/** Where the outermost objects lie in this piece of the text. One that goes on in another piece lacks its start or end. */
function scan(text: string, state: ScanState): { start?: number; end?: number; inList: boolean }[] {
  const spans = []
  let { depth, inString, escaped, inList } = state
  let start: number | undefined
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
    else if (code === CLOSE && --depth === 0) spans.push({ start, end: at + 1, inList })
  }
  Object.assign(state, { depth, inString, escaped, inList })
  return depth > 0 ? [...spans, { start, inList }] : spans
}
