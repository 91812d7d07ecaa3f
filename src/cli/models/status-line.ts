import { styleText } from 'node:util'
import cliTruncate from 'cli-truncate'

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
      stderr.write(styleText('dim', cliTruncate(text, (stderr.columns || 80) - 1), { stream: stderr }))
      isShown = true
    },
  }
}
