import { type Command, parse, type Word, type WordPart } from 'unbash'

/** Longer commands match a rule only word for word. */
const MAX_PARSED_CHARS = 10_000

/** Programs whose first argument says what they will do. */
const WITH_SUBCOMMANDS = ['git', 'npm', 'pnpm', 'yarn', 'bun', 'cargo', 'go', 'pip', 'pip3', 'uv', 'make', 'dotnet']
/** Subcommands that run whatever comes next. */
const LAUNCHERS = ['run', 'exec', 'x', 'dlx', 'tool']

/** The words of a single plain command. Nothing if it has an operator, redirection, assignment or substitution. */
export function plainWordsOf(command: string): string[] | undefined {
  // Control characters and continued lines are where parsers and shells disagree.
  if (command.length > MAX_PARSED_CHARS || /[^\P{Cc}\t\n]|\\\n/u.test(command)) return undefined
  const script = parse(command)
  const [statement, ...others] = script.commands
  if (script.errors?.length || !statement || others.length || statement.background) return undefined
  const node = statement.command
  if (node.type !== 'Command' || !node.name || node.prefix.length) return undefined
  const words = [node.name, ...node.suffix]
  if (!words.every(isPlainWord)) return undefined
  // The parser skips some of what it does not understand, so the words must account for all the text.
  const gaps = [...words, { pos: command.length }].map(({ pos }, index) => command.slice(words[index - 1]?.end, pos))
  return /^[ \t\n]*$/.test(gaps.join('')) ? words.map(({ value }) => value) : undefined
}

function isPlainWord(word: Command['suffix'][number]): word is Word {
  return word.type === 'Word' && (word.parts?.every(isLiteral) ?? isBare(word.text))
}

function isLiteral(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return !/[$`]/.test(part.text) && part.parts.every(({ type }) => type === 'Literal')
  return part.type === 'SingleQuoted' || ((part.type === 'Literal' || part.type === 'Glob') && isBare(part.text))
}

/** The parser takes some unfinished syntax for plain text. */
function isBare(text: string): boolean {
  return !/[$`(){}<>|&;'"\\ \t\n]/.test(text.replaceAll(/\\./g, ''))
}

/** Ends a rule that allows further arguments. It is no shell syntax, so `rm *` stays a rule for just that. */
const ANY_ARGUMENTS = ' ...'

/** A rule covers its own text. One that ends in ` ...` covers a plain command that starts with its words. */
export function coversCommand(rule: string, command: string): boolean {
  if (rule === command.trim()) return true
  if (!rule.endsWith(ANY_ARGUMENTS)) return false
  const start = plainWordsOf(rule.slice(0, -ANY_ARGUMENTS.length))
  const words = start && plainWordsOf(command)
  return !!words && start.every((word, index) => words[index] === word)
}

/** The rule that "Always" makes of a sandboxed command. */
export function ruleFor(command: string): string {
  const [program = '', subcommand = ''] = plainWordsOf(command) ?? []
  const isSpecific = WITH_SUBCOMMANDS.includes(program) && /^[a-z][\w-]*$/.test(subcommand)
  return isSpecific && !LAUNCHERS.includes(subcommand) ? `${program} ${subcommand}${ANY_ARGUMENTS}` : command.trim()
}

/** In a subagent's pattern, `*` stands for any text. At the end, after a colon or a space, for any arguments or none. */
export function fitsPattern(pattern: string, command: string): boolean {
  if (pattern === command.trim()) return true
  const line = plainWordsOf(command)?.join(' ')
  if (line === undefined) return false
  const start = pattern.replace(/[: ]\*$/, '')
  const [first = '', ...parts] = (start === pattern ? `${start} ` : `${start} *`).split('*')
  const last = parts.pop()
  let rest = `${line} `
  if (last === undefined || !rest.startsWith(first)) return rest === first
  rest = rest.slice(first.length)
  for (const part of parts) {
    if (!rest.includes(part)) return false
    rest = rest.slice(rest.indexOf(part) + part.length)
  }
  return rest.endsWith(last)
}
