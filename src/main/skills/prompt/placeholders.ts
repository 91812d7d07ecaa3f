import { dirname } from 'node:path'
import type { Entry } from '../library/entry.ts'
import { asShellText } from './shell-text.ts'

/** An inline command, or a fenced block of them, or else any other fenced block, in which `!` is only text. */
const INLINE = /^```![^\S\n]*\n([^]*?)\n```$|^ *(`{3,})[^]*?^ *\2|(?<=^|\s)!`([^`\n]+)`/gm
/** After `awk` on the same line, `$1` is a field. */
const PLACEHOLDER =
  /\$ARGUMENTS(?:\[(\d+)\]|\b)|(?<!\S)@\$([1-9])\b|\$(?<!\bawk\b.{0,200})(\d)(?!\w|[.,]\d)|\$\{(\w+)\}|\$([A-Za-z]\w*)|\{baseDir\}/g
const WORD = /([\w-]+=)?(?:"([^"]*)"|'([^']*)'(?!\S))|\S+/g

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
  const words = Array.from((args ?? '').matchAll(WORD), ([word, label = '', double, single]) =>
    (double ?? single) === undefined ? word : `${label}${double ?? single}`,
  )
  // Claude Code now counts from $0. It used to count from $1, as Codex does and as most commands still do.
  const first = /\$0(?!\w|[.,]\d)/.test(body) ? 0 : 1

  function valueOf([whole, index, file, digit, braced, bare]: RegExpExecArray, absent: string): string | undefined {
    const word = (at: number): string => (args ? (words[at] ?? '') : absent)
    const name = braced ?? bare
    if (whole === '{baseDir}') return folder
    if (name && argumentNames.includes(name)) return word(argumentNames.indexOf(name))
    // A script may set `$SKILL_DIR` for itself.
    if (name) return bare === 'SKILL_DIR' ? undefined : folders.get(name)
    if (digit) return takesArguments ? words[Number(digit) - first] : undefined
    if (file) return word(Number(file) - 1)
    return index ? word(Number(index)) : args || absent
  }

  function filled(text: string, as: 'prose' | 'command'): string {
    let [result, end] = ['', 0]
    for (const match of text.matchAll(PLACEHOLDER)) {
      const { 0: whole, index } = match
      const value = valueOf(match, as === 'prose' ? '(see the user’s request)' : '')
      if (value === undefined) continue
      const written =
        as === 'prose' ? value : asShellText(text.slice(0, index), value, whole === '$ARGUMENTS' ? words : undefined)
      result += text.slice(end, index) + written
      end = index + whole.length
    }
    return result + text.slice(end)
  }

  const commands = new Set<string>()
  const parts: string[] = []
  let end = 0
  for (const { 0: whole, 1: block, 3: inline, index } of body.matchAll(INLINE)) {
    const written = block ?? inline
    if (!written) continue
    const command = filled(written, 'command').trim()
    commands.add(command)
    parts.push(filled(body.slice(end, index), 'prose'), `[the output of \`${command}\`]`)
    end = index + whole.length
  }
  parts.push(filled(body.slice(end), 'prose'))
  if (args && !body.includes('$ARGUMENTS')) parts.push(`\n\nArguments: ${args}`)
  if (commands.size > 0)
    parts.push('\n\nWhere the app has not given you a command’s output, run the command with bash.')
  return { text: parts.join(''), commands: [...commands] }
}
