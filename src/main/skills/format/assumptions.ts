import { lackingIn } from '../prompt/foreign-tools.ts'

const MAX_ASSUMPTIONS = 30

/** Something that a skill's instructions count on. Whether it is there depends on the agent and the machine. */
export interface Assumption {
  /** `some-server`: an MCP server that is asked for in words, which `name` quotes. */
  kind: 'tool' | 'server' | 'some-server' | 'program' | 'plugin'
  name: string
  line: number
}

const PATTERNS: [Assumption['kind'], RegExp][] = [
  ['server', /\bmcp__([\w-]{1,80}?)__/g],
  ['some-server', /\b((?:[Rr]equires|[Pp]rerequisites?)\b[^\n.]{0,80}\bMCP\b[^\n.]{0,60})/g],
  ['program', /\b(claude) (?:-p|--print|mcp add)\b/g],
  ['plugin', /\b(CLAUDE_PLUGIN_ROOT)\b/g],
]

/** Finds the usual ways in which a text names what it needs. `text` is the whole file, whose end is `body`. */
export function assumptionsIn(text: string, body: string): Assumption[] | undefined {
  const found = new Map<string, Assumption>()
  function add(kind: Assumption['kind'], name: string, index: number): void {
    const key = kind === 'some-server' ? kind : `${kind} ${name}`
    if (found.has(key) || found.size >= MAX_ASSUMPTIONS) return
    found.set(key, { kind, name, line: linesIn(text.trimEnd()) - linesIn(body.slice(index)) + 1 })
  }
  for (const { name } of lackingIn(body)) add('tool', name, body.indexOf(name))
  for (const [kind, pattern] of PATTERNS)
    for (const { 1: name = '', index } of body.matchAll(pattern)) add(kind, name, index)
  return found.size > 0 ? [...found.values()] : undefined
}

function linesIn(text: string): number {
  return text.split(/\r\n?|\n/).length
}
