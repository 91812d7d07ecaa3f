import { parse, parseDocument, visit } from 'yaml'
import { fail } from '../../../shared/errors.ts'

/** Every value stays the text that was typed, so `contains: 1.50` means "1.50". */
export function parseAsText(yaml: string): unknown {
  return parse(yaml.replace(/\r\n?/g, '\n'), { schema: 'failsafe', logLevel: 'error' })
}

/**
 * Refuses a value that YAML cuts short at a `#`, as in `contains: Issue #42`. A `#` with a space after it is
 * taken for a comment that was meant.
 */
export function assertNotCutByComment(yaml: string, file: string): void {
  visit(parseDocument(yaml, { schema: 'failsafe' }), {
    Scalar(key, { type, range }) {
      const end = range?.[1] ?? 0
      const rest = key !== 'key' && type === 'PLAIN' && /^[ \t]*#[^\s#].*/.exec(yaml.slice(end))?.[0]
      if (!rest) return
      const line = (yaml.slice(yaml.lastIndexOf('\n', end - 1) + 1, end) + rest).trim()
      throw fail('invalid', 'gate.errors.cutByComment', { file, line })
    },
  })
}
