import { quoted } from '../../base/quoted.ts'

/** A word that needs no quotes. `*` and `~` are among them, since a user who types one in a path means it to expand. */
const PLAIN = /^[\p{L}\p{N}_@%+=:,./*~^-]+$/u
const HERE_DOCUMENT = /(?<!<)<<-?\s*(['"\\]?)(\w+).*\n(?:[^]*?^\s*\2$|([^]*))/gm
const TOKEN = /\\[^]|\$\(|['"()\n]|(?<!\S)#/g
const CLOSERS: Record<string, string> = { "'": "'", '"': '"', '$(': ')', '(': ')', '#': '\n' }

/**
 * A value as it must be written after the start of a shell command, so that none of it is run.
 * Outside quotes it becomes `words`.
 */
export function asShellText(before: string, value: string, words: string[] = [value]): string {
  const open = [...before.matchAll(HERE_DOCUMENT)].find(({ 3: unfinished }) => unfinished !== undefined)
  if (open) return open[1] ? value : value.replaceAll(/[\\$`]/g, '\\$&')
  switch (lastOpenerIn(before.replaceAll(HERE_DOCUMENT, ''))) {
    case "'":
      return quoted(value).slice(1, -1)
    case '"':
      return value.replaceAll(/[\\$`"]/g, '\\$&')
    case '#':
      return value.replaceAll('\n', ' ')
    default:
      return value && words.map((word) => (PLAIN.test(word) ? word : quoted(word))).join(' ')
  }
}

/** The quote, bracket or comment that is still open at the end. */
function lastOpenerIn(script: string): string | undefined {
  const openers: string[] = []
  for (const [token] of script.matchAll(TOKEN)) {
    const inside = openers.at(-1) ?? ''
    // In these two, a backslash escapes nothing.
    const isLiteral = inside === "'" || inside === '#'
    if ((isLiteral ? token.at(-1) : token) === CLOSERS[inside]) openers.pop()
    else if (!isLiteral && (inside === '"' ? token === '$(' : token in CLOSERS)) openers.push(token)
  }
  return openers.at(-1)
}
