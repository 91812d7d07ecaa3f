import { basename } from 'node:path'
import { type Entry, fileOf } from '../library/entry.ts'
import { filesIn } from './folder-files.ts'
import { FOREIGN_TOOLS } from './tool-names.ts'

const LISTED_FILES = 50
const PLACEHOLDER = /\$ARGUMENTS(?:\[(\d+)\]|\b)|\$\{(?:CLAUDE_)?SKILL_DIR\}|\$CLAUDE_SKILL_DIR\b|\{baseDir\}/g

/** A skill's body with its placeholders filled. One pass, so that an argument is never taken for a placeholder. */
export function fill(body: string, folder: string, args: string | undefined): string {
  const filled = body.replace(PLACEHOLDER, (placeholder, position?: string) => {
    if (!placeholder.startsWith('$ARGUMENTS')) return folder
    if (!args) return '(see the user’s request)'
    return position === undefined ? args : (args.split(/\s+/)[Number(position)] ?? '')
  })
  return args && !body.includes('$ARGUMENTS') ? `${filled}\n\nArguments: ${args}` : filled
}

/** Tells the model where the skill is and what it holds. */
export function folderNote(entry: Entry): string {
  const folder = entry.real ?? entry.folder
  const { files, moreFiles } = filesIn(folder, LISTED_FILES)
  const others = files.filter((file) => file !== basename(fileOf(entry)))
  const listed = others.length > 0 ? `${others.join(', ')}${moreFiles ? ' and more' : ''}` : 'none besides this text'
  return `Skill folder: ${folder}\nRelative paths in these instructions start there. Files: ${listed}`
}

/** Tells the model what the tools that the skill mentions are called here. */
export function renamingNote({ facts }: Entry, body: string, loaded: string[]): string {
  const text = [body, ...(facts.tools ?? []), ...(facts.allowedTools ?? [])].join(' ')
  const mentioned = [...FOREIGN_TOOLS].filter(
    ([theirs, ours]) => loaded.includes(ours) && new RegExp(`\\b${theirs}\\b`).test(text),
  )
  if (mentioned.length === 0) return ''
  return `Where they name another agent’s tool, use yours: ${mentioned.map((pair) => pair.join(' = ')).join(', ')}.`
}
