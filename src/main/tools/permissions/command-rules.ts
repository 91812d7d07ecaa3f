import { parse, type Word, type WordPart } from 'unbash'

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
  const isPlain = (word: (typeof words)[number]): word is Word => word.type === 'Word' && areLiteral(word.parts)
  const coversAll = command.slice(node.pos, node.end).trim() === command.trim()
  return coversAll && words.every(isPlain) ? words.map(({ value }) => value) : undefined
}

function areLiteral(parts: readonly WordPart[] = []): boolean {
  return parts.every((part) =>
    part.type === 'DoubleQuoted' || part.type === 'Glob'
      ? areLiteral(part.parts)
      : part.type === 'Literal' || part.type === 'SingleQuoted',
  )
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
