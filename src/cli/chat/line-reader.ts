import { existsSync, readFileSync } from 'node:fs'
import { createInterface, type Interface } from 'node:readline/promises'
import { writeFileSync } from 'atomically'
import { decodeText } from '../../main/text/decode.ts'
import { hideableEcho } from '../echo.ts'
import { stdinText } from '../stdin.ts'

const HISTORY_SIZE = 1000
// While this mode is on, a terminal marks where pasted text starts and ends.
const BRACKETED_PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l' }

export interface ReaderOptions {
  isTerminal: boolean
  historyFile: string
  complete(line: string): Promise<[string[], string]>
  /** Ctrl-C with nothing typed. */
  onInterrupt(): void
}

/** The one reader of stdin for a whole chat, so that nothing typed or pasted during a turn is lost. */
export class LineReader {
  readonly #lines: Interface
  readonly #isTerminal: boolean
  readonly #typedAhead: string[] = []
  /** The lines so far of a message that was pasted, or continued with a backslash. */
  #unfinished: string[] = []
  #isPasting = false
  #isClosed = false
  #isHidden = false
  #steer: ((text: string) => boolean) | undefined
  #waiting: { isQuestion: boolean; take(line: string | undefined): void } | undefined

  constructor({ isTerminal, historyFile, complete, onInterrupt }: ReaderOptions) {
    const saved = isTerminal && existsSync(historyFile) ? decodeText(readFileSync(historyFile), historyFile) : ''
    this.#isTerminal = isTerminal
    this.#lines = createInterface({
      input: stdinText(),
      output: isTerminal ? hideableEcho(() => this.#isHidden) : undefined,
      terminal: isTerminal,
      prompt: '',
      history: saved.split('\n').filter(Boolean),
      historySize: HISTORY_SIZE,
      removeHistoryDuplicates: true,
      completer: (line) => (this.#isPasting ? [[`${line}\t`], line] : complete(line)),
    })
    this.#lines.on('line', (line) => this.#receive(line))
    this.#lines.on('history', (history) => {
      if (this.#waiting?.isQuestion) history.shift()
      else if (!this.#isPasting) writeFileSync(historyFile, history.join('\n'), { mode: 0o600, fsync: false })
    })
    this.#lines.on('SIGINT', () => {
      const wasTyping = this.#waiting?.isQuestion === false && (this.#lines.line !== '' || this.#unfinished.length > 0)
      this.#unfinished = []
      this.#clearLine()
      if (!wasTyping) onInterrupt()
      if (this.#waiting?.isQuestion) {
        process.stderr.write('\n')
        this.#hand('')
      }
    })
    this.#lines.on('close', () => {
      this.#isClosed = true
      if (isTerminal) process.stderr.write(`${BRACKETED_PASTE.off}\n`)
      this.#hand(undefined)
    })
    if (!isTerminal) return
    process.stderr.write(BRACKETED_PASTE.on)
    process.stdin.on('keypress', (_, key?: { name?: string }) => {
      if (key?.name?.startsWith('paste-')) this.#isPasting = key.name === 'paste-start'
    })
  }

  /** The next message, or nothing at the end of input. */
  async message(prompt: string): Promise<string | undefined> {
    return this.#typedAhead.shift() ?? this.#wait(prompt, false)
  }

  /** Only what is typed after a question is shown answers it. */
  async answer(question: string, { isSecret = false } = {}): Promise<string> {
    const begun = this.#lines.line
    this.#clearLine()
    const answered = this.#wait(`${question} `, true)
    this.#isHidden = isSecret
    const answer = await answered
    this.#isHidden = false
    if (isSecret && this.#isTerminal) process.stderr.write('\n')
    if (begun && !this.#isClosed) this.#lines.write(begun)
    return answer?.trim() ?? ''
  }

  /** Offers `take` each message typed ahead, until it leaves one: the rest wait behind that. Returns what ends this. */
  whenTyped(take: (text: string) => boolean): () => void {
    this.#steer = take
    return () => void (this.#steer = undefined)
  }

  /** Forgets the messages typed ahead. They stay in the history. */
  dropTypedAhead(): void {
    this.#typedAhead.length = 0
  }

  redraw(): void {
    if (this.#waiting && this.#isTerminal) this.#lines.prompt(true)
  }

  close(): void {
    this.#lines.close()
  }

  #wait(prompt: string, isQuestion: boolean): Promise<string | undefined> {
    if (this.#isClosed) return Promise.resolve(undefined)
    return new Promise((take) => {
      this.#waiting = { isQuestion, take }
      this.#lines.setPrompt(prompt)
      this.redraw()
    })
  }

  #receive(line: string): void {
    const isContinued = this.#isTerminal && !this.#isPasting && line.endsWith('\\')
    this.#unfinished.push(isContinued ? line.slice(0, -1) : line)
    if (isContinued || this.#isPasting) return this.#lines.setPrompt('')
    const text = this.#unfinished.splice(0).join('\n')
    if (this.#waiting) this.#hand(text)
    else if (this.#typedAhead.length > 0 || !this.#steer?.(text)) this.#typedAhead.push(text)
  }

  #hand(line: string | undefined): void {
    this.#waiting?.take(line)
    this.#waiting = undefined
    this.#lines.setPrompt('')
  }

  #clearLine(): void {
    if (this.#isClosed || !this.#lines.line) return
    this.#lines.write(null, { ctrl: true, name: 'e' })
    this.#lines.write(null, { ctrl: true, name: 'u' })
  }
}
