import { Quoting } from './quoting.ts'

/** How calls begin in the chat templates of open models. A server that does not know the template leaves them as text. */
const OPENING_TAGS = [
  ['<tool_call>', '<tool_calls>', '<toolcall>', '<function_call>', '<function_calls>', '<minimax:tool_call>'],
  ['<function=', '<function name=', '<invoke name=', '[tool_calls]', '<|python_tag|>', '<|tool_call'],
  ['<｜tool▁call', '<｜dsml｜'],
].flat()
/** How a call in bare JSON begins, without white space. */
const OPENING_JSON = ['"name"', '"type":"function"', '"function"', '"tool'].flatMap((key) => [`{${key}`, `[{${key}`])
const OPENING_FENCES = ['```', '```json'].flatMap((fence) => OPENING_JSON.map((json) => fence + json))
/** No opening is longer, whatever its indentation. */
const LOOK_AHEAD = 80

/** Passes streamed text on until a call seems to begin, and holds back everything from there. */
export class CallFinder {
  /** What was passed on. */
  before = ''
  held = ''
  #hasFound = false
  #isAtStart = true
  readonly #quoting = new Quoting()

  /** Returns the text that can be shown now. */
  write(chunk: string): string {
    this.held += chunk
    let passed = ''
    while (!this.#hasFound && this.held) {
      const next = this.held.search(/[<[{`]/)
      if (next === 0) {
        const match = this.#matchOpening()
        this.#hasFound = match === 'whole'
        if (match) break
      }
      passed += this.#pass(next < 0 ? this.held.length : next || 1)
    }
    return passed
  }

  /** Takes the opening that was found for text, and looks for the next. */
  skip(): void {
    this.#hasFound = false
    this.#pass(1)
    this.write('')
  }

  /** Whether `held` starts with an opening, and not merely with what could have become one. */
  get hasFound(): boolean {
    return this.#hasFound
  }

  #pass(length: number): string {
    const piece = this.held.slice(0, length)
    this.held = this.held.slice(length)
    this.#quoting.read(piece)
    this.#isAtStart &&= !piece.trim()
    this.before += piece
    return piece
  }

  #matchOpening(): 'whole' | 'partial' | undefined {
    const head = this.held.slice(0, LOOK_AHEAD).toLowerCase()
    const compact = head.replace(/\s+/g, '')
    const isFence = head.startsWith('`')
    // A code block after some words is an example.
    if (isFence ? !this.#isAtStart : this.#quoting.isQuoted()) return undefined
    const json = isFence ? OPENING_FENCES : this.#quoting.isLineBlank ? OPENING_JSON : []
    if (OPENING_TAGS.some((tag) => head.startsWith(tag)) || json.some((start) => compact.startsWith(start)))
      return 'whole'
    const mayBecome =
      OPENING_TAGS.some((tag) => tag.startsWith(head)) || json.some((start) => start.startsWith(compact))
    return mayBecome && head.length < LOOK_AHEAD ? 'partial' : undefined
  }
}
