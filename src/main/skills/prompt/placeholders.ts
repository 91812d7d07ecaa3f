import { dirname } from 'node:path'
import type { Entry } from '../library/entry.ts'

/** An inline command, or a fenced block of them, or else any other fenced block, in which `!` is only text. */
const INLINE = /^```![^\S\n]*\n([^]*?)\n```$|^ *(`{3,})[^]*?^ *\2|(?<=^|\s)!`([^`\n]+)`/gm
/** After `awk` on the same line, `$1` is a field. */
const PLACEHOLDER =
  /\$ARGUMENTS(?:\[(\d+)\]|\b)|(?<!\S)@\$([1-9])\b|\$(?<!\bawk\b.{0,200})(\d)(?!\w|[.,]\d)|\$\{(\w+)\}|\$([A-Za-z]\w*)|\{baseDir\}/g
const WORD = /"([^"]*)"|'([^']*)'(?!\S)|\S+/g

export interface Template {
  body: string
  /** Whether `$1` is an argument. In a skill that declares none, it belongs to a script or is a price. */
  takesArguments: boolean
  /** The names under `arguments`, in order. */
  argumentNames: string[]
}

export interface Filled {
  text: string
  /** The shell commands whose output the text asks for. */
  commands: string[]
}

/** A body with its placeholders filled. Nothing in an argument is ever taken for a placeholder or an inline command. */
export function fill(template: Template, entry: Entry, { args, cwd }: { args?: string; cwd?: string }): Filled {
  const { body, takesArguments, argumentNames } = template
  const folder = entry.kind ? dirname(entry.folder) : (entry.real ?? entry.folder)
  const folders = new Map([
    ['SKILL_DIR', folder],
    ['CLAUDE_SKILL_DIR', folder],
    ['CLAUDE_PLUGIN_ROOT', entry.plugin],
    ['CLAUDE_PROJECT_DIR', cwd],
  ])
  const words = Array.from((args ?? '').matchAll(WORD), ([word, double, single]) => double ?? single ?? word)
  // Claude Code now counts from $0. It used to count from $1, as Codex does and as most commands still do.
  const first = /\$0(?!\w|[.,]\d)/.test(body) ? 0 : 1

  const filled = (text: string, absent: string): string =>
    text.replace(
      PLACEHOLDER,
      (whole, index?: string, file?: string, digit?: string, braced?: string, bare?: string) => {
        const word = (at: number): string => (args ? (words[at] ?? '') : absent)
        const name = braced ?? bare
        if (whole === '{baseDir}') return folder
        // A script may set `$SKILL_DIR` for itself.
        if (name)
          return argumentNames.includes(name)
            ? word(argumentNames.indexOf(name))
            : bare === 'SKILL_DIR'
              ? whole
              : (folders.get(name) ?? whole)
        if (digit) return (takesArguments ? words[Number(digit) - first] : undefined) ?? whole
        if (file) return word(Number(file) - 1)
        return index ? word(Number(index)) : args || absent
      },
    )

  const commands = new Set<string>()
  const parts: string[] = []
  let end = 0
  for (const { 0: whole, 1: block, 3: inline, index } of body.matchAll(INLINE)) {
    const written = block ?? inline
    if (!written) continue
    const command = filled(written, '').trim()
    commands.add(command)
    parts.push(filled(body.slice(end, index), '(see the user’s request)'), `[the output of \`${command}\`]`)
    end = index + whole.length
  }
  parts.push(filled(body.slice(end), '(see the user’s request)'))
  if (args && !body.includes('$ARGUMENTS')) parts.push(`\n\nArguments: ${args}`)
  if (commands.size > 0)
    parts.push('\n\nWhere the app has not given you a command’s output, run the command with bash.')
  return { text: parts.join(''), commands: [...commands] }
}
