import { styleText } from 'node:util'

export interface StatusLine {
  show(text: string): void
  clear(): void
}

/** One line of stderr that is written over. Off a terminal it shows nothing. */
export function createStatusLine(): StatusLine {
  const { stderr } = process
  let isShown = false
  function clear(): void {
    if (isShown) stderr.write('\r\x1b[K')
    isShown = false
  }
  return {
    clear,
    show(text) {
      if (!stderr.isTTY) return
      clear()
      // With wrapping off, the terminal itself cuts the text to one line.
      stderr.write(`\x1b[?7l${styleText('dim', text, { stream: stderr })}\x1b[?7h`)
      isShown = true
    },
  }
}
