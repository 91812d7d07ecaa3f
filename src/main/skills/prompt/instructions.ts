import { basename } from 'node:path'
import { type Entry, fileOf } from '../library/entry.ts'
import type { Skill } from '../view/view.ts'
import { filesIn } from './folder-files.ts'
import { type AppTool, aliasesIn } from './tool-names.ts'

const LISTED_FILES = 50
const PLACEHOLDER =
  /\$ARGUMENTS(?:\[(\d+)\]|\b)|\$\{(?:CLAUDE_)?SKILL_DIR\}|\$CLAUDE_SKILL_DIR\b|\{baseDir\}|(?<!\S)@\$([1-9])\b/g

/** A skill's body with its placeholders filled. One pass, so that an argument is never taken for a placeholder. */
export function fill(body: string, folder: string, args: string | undefined): string {
  const filled = body.replace(PLACEHOLDER, (placeholder, fromZero?: string, fromOne?: string) => {
    if (!fromOne && !placeholder.startsWith('$ARGUMENTS')) return folder
    if (!args) return '(see the user’s request)'
    const position = fromOne ? Number(fromOne) - 1 : Number(fromZero)
    return Number.isNaN(position) ? args : (args.split(/\s+/)[position] ?? '')
  })
  return args && !body.includes('$ARGUMENTS') ? `${filled}\n\nArguments: ${args}` : filled
}

/** Tells the model where the skill is and what it holds. */
export function folderNote({ entry, scope }: Skill): string {
  const folder = entry.real ?? entry.folder
  const { files, moreFiles } = filesIn(folder, LISTED_FILES)
  const others = files.filter((file) => file !== basename(fileOf(entry)))
  if (others.length === 0) return scope === 'builtin' ? '' : `Skill folder: ${folder} (no other files)`
  const listed = `${others.join(', ')}${moreFiles ? ' and more' : ''}`
  return `Skill folder: ${folder}\nIts files, which these instructions name by paths relative to it: ${listed}`
}

/** Tells the model what the tools that the skill mentions are called here. */
export function renamingNote({ facts }: Entry, body: string, loaded: AppTool[]): string {
  const mentioned = aliasesIn([body, ...(facts.tools ?? []), ...(facts.allowedTools ?? [])].join(' '), loaded)
  if (mentioned.length === 0) return ''
  const pairs = mentioned.map(({ alias, tool }) => `${alias} = ${tool.name}`)
  return `Where they name another agent’s tool, use yours: ${pairs.join(', ')}.`
}
