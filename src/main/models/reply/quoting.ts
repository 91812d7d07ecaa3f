const RECENT_CHARS = 8

/** Follows a reply's Markdown as it streams, to tell markup that a model uses from markup that it only quotes. */
export class Quoting {
  /** The last few characters. */
  recent = ''
  /** Whether the current line has held only white space so far. */
  isLineBlank = true
  /** The backticks that opened the current code block or span. */
  #open: { length: number; isBlock: boolean } | undefined
  #run = { length: 0, startsLine: false }

  read(text: string): void {
    for (const char of text) {
      if (char !== '`') this.#endRun()
      else if (this.#run.length++ === 0) this.#run.startsLine = this.isLineBlank
      if (char === '\n' && !this.#open?.isBlock) this.#open = undefined
      this.isLineBlank = char === '\n' || (this.isLineBlank && /\s/.test(char))
    }
    this.recent = (this.recent + text).slice(-RECENT_CHARS)
  }

  /** Whether markup that starts here is in code or follows a quotation mark. */
  isQuoted(): boolean {
    this.#endRun()
    return this.#open !== undefined || /(^|[\s(])["']$|[“‘「]$/.test(this.recent)
  }

  #endRun(): void {
    const { length, startsLine } = this.#run
    if (length === 0) return
    this.#run.length = 0
    if (!this.#open) this.#open = { length, isBlock: startsLine && length >= 3 }
    else if (this.#open.isBlock ? startsLine && length >= this.#open.length : length === this.#open.length) {
      this.#open = undefined
    }
  }
}
