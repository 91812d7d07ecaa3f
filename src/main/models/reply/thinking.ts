import { Quoting } from './quoting.ts'

/** The tags in which models write their reasoning, where the server does not take it out of the text. */
const TAGS = [
  { open: '<think>', close: '</think>' },
  { open: '<thinking>', close: '</thinking>' },
  { open: '<thought>', close: '</thought>' },
  { open: '<|channel>thought', close: '<channel|>' },
  { open: '[THINK]', close: '[/THINK]' },
  { open: '◁think▷', close: '◁/think▷' },
] as const
/** Many chat templates write this opening tag themselves, so the reply holds only the closing one. */
const [IMPLIED] = TAGS
/** What comes before a closing tag that a sentence only mentions. */
const MID_SENTENCE = /[ ,:(（，、：\p{Script=Han}]$/u
/** What templates put between a thought and the answer. */
const GAP = /^\n\n/

export type Piece =
  | { type: 'text' | 'reasoning'; delta: string }
  /** All that was given as text turns out to be reasoning, or the other way round. It is given again. */
  | { type: 'reset' }

/**
 * Parts streamed text into reasoning and answer, the same way wherever its chunks are cut. Reasoning can only open a
 * reply, so a tag further on stays text.
 */
export class ThinkingSplitter {
  text = ''
  reasoning = ''
  /** What the server gives as reasoning apart. With any, text without an opening tag is the answer. */
  ownReasoning = ''
  /** `unsure` is text that a closing tag may yet show to be reasoning. */
  #state: 'start' | 'reasoning' | 'unsure' | 'gap' | 'answer' = 'start'
  #tag: (typeof TAGS)[number] = IMPLIED
  /** Held back, since it may be the start of a tag. */
  #pending = ''
  readonly #quoting = new Quoting()
  readonly #emit: (piece: Piece) => void
  readonly #isContinuation: boolean

  /** `isContinuation`: the reply goes on with one that was cut off, so a line break at its start matters. */
  constructor(emit: (piece: Piece) => void = () => {}, isContinuation = false) {
    this.#emit = emit
    this.#isContinuation = isContinuation
  }

  write(chunk: string): void {
    this.#pending += chunk
    while (this.#pending && this.#step());
  }

  /** `isCut`: the output limit ended the reply. */
  end(isCut: boolean): void {
    if (this.#state === 'gap') return
    this.#give(this.#state === 'reasoning' ? 'reasoning' : 'text', this.#pending.length)
    // "<think> is a tag…" is an answer about the tag.
    if (this.#state === 'reasoning' && !isCut && /^ +\S/.test(this.reasoning)) {
      this.#restart('text', this.#tag.open + this.reasoning)
    }
  }

  /** Returns whether more can be done with what is pending. */
  #step(): boolean {
    switch (this.#state) {
      case 'start':
        return this.#findOpening()
      case 'reasoning':
      case 'unsure':
        return this.#findClosing()
      case 'gap':
        if (!this.#pending.trim()) return false
        this.#pending = this.#isContinuation ? this.#pending.replace(GAP, '') : this.#pending.trimStart()
        this.#state = 'answer'
        return true
      case 'answer':
        this.#give('text', this.#pending.length)
        return false
    }
  }

  #findOpening(): boolean {
    const head = this.#pending.trimStart()
    const tag = TAGS.find(({ open }) => head.startsWith(open))
    if (!tag && TAGS.some(({ open }) => open.startsWith(head))) return false
    this.#state = tag ? 'reasoning' : 'unsure'
    this.#tag = tag ?? IMPLIED
    if (tag) this.#pending = head.slice(tag.open.length)
    // Blank lines at the start are what a template left of an empty thought.
    else if (!this.#isContinuation) this.#pending = this.#pending.replace(/^\s*\n/, '')
    // A server that leaves the template's line break at the end of the thought also leaves the gap after it.
    else if (/[^\n]\n$/.test(this.ownReasoning)) this.#pending = this.#pending.replace(GAP, '')
    return true
  }

  #findClosing(): boolean {
    const isReasoning = this.#state === 'reasoning'
    const type = isReasoning ? 'reasoning' : 'text'
    const { open, close } = this.#tag
    const at = this.#pending.indexOf(close)
    this.#give(type, at < 0 ? this.#pending.length - overlap(this.#pending, close) : at)
    if (at < 0) return false

    const { recent, isLineBlank } = this.#quoting
    const isMention = isReasoning
      ? recent.endsWith('`') && !recent.endsWith('```')
      : this.#quoting.isQuoted() || (!isLineBlank && MID_SENTENCE.test(recent))
    if (isMention) this.#give(type, close.length)
    else if (!isReasoning && this.text.trim() && (this.ownReasoning || this.text.includes(open))) {
      this.#state = 'answer'
    } else {
      if (!isReasoning) this.#restart('reasoning', this.text)
      this.#pending = this.#pending.slice(close.length)
      this.#state = 'gap'
    }
    return true
  }

  #give(type: 'text' | 'reasoning', length: number): void {
    const delta = this.#pending.slice(0, length)
    if (!delta) return
    this.#pending = this.#pending.slice(length)
    if (this.#state !== 'answer') this.#quoting.read(delta)
    this[type] += delta
    this.#emit({ type, delta })
  }

  #restart(type: 'text' | 'reasoning', delta: string): void {
    if (!delta) return
    Object.assign(this, { text: '', reasoning: '', [type]: delta })
    this.#emit({ type: 'reset' })
    this.#emit({ type, delta })
  }
}

/** How many characters at the end of `text` are a start of `tag`. */
function overlap(text: string, tag: string): number {
  let length = Math.min(text.length, tag.length - 1)
  while (length > 0 && !text.endsWith(tag.slice(0, length))) length--
  return length
}
