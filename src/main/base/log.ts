import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'

const MAX_LOG_BYTES = 2 * 1024 * 1024
const MAX_ENTRY_LENGTH = 20_000
/** Secrets that were never given to Prentice, but that an error quotes from a header or an address. */
const SECRET_SHAPES =
  /(\b(?:Bearer|Basic) |\bsk-|[?&][\w-]{0,40}(?:key|token|secret|password)=|:\/\/(?=[^\s/@]+@))[^\s&@"']+/gi

export interface Log {
  info(message: string): void
  error(message: string, error: unknown): void
}

/** Writes `prentice.log`, and keeps one older file beside it. */
export function createLog(folder: string, redact: (text: string) => string): Log {
  const file = join(folder, 'prentice.log')
  function write(level: string, message: string): void {
    try {
      mkdirSync(folder, { recursive: true })
      const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0
      if (size > MAX_LOG_BYTES) renameSync(file, join(folder, 'prentice.1.log'))
      const hidden = redact(message).slice(0, MAX_ENTRY_LENGTH).replace(SECRET_SHAPES, '$1[redacted]')
      const indented = hidden.replace(/\r\n?|\n/g, '\n  ')
      appendFileSync(file, `${new Date().toISOString()} ${level} ${indented}\n`, { mode: 0o600 })
    } catch {
      // A log that cannot be written must not hide the failure that was being logged.
    }
  }
  return {
    info: (message) => write('info', message),
    error: (message, error) => write('error', `${message}: ${error instanceof Error ? error.stack : String(error)}`),
  }
}
