import { basename } from 'node:path'
import { type Entry, fileOf } from '../library/entry.ts'
import type { Skill } from '../view/view.ts'
import { filesIn } from './folder-files.ts'
import { lackingNote, mentions } from './foreign-tools.ts'
import { type AppTool, aliasesIn } from './tool-names.ts'

const LISTED_FILES = 50
/** Tells the model where the skill is and what it holds. */
export function folderNote({ entry, scope }: Skill): string {
  if (entry.kind) return ''
  const folder = entry.real ?? entry.folder
  const { files, moreFiles } = filesIn(folder, LISTED_FILES)
  const others = files.filter((file) => file !== basename(fileOf(entry)))
  if (others.length === 0) return scope === 'builtin' ? '' : `Skill folder: ${folder} (no other files)`
  const listed = `${others.join(', ')}${moreFiles ? ' and more' : ''}`
  return `Skill folder: ${folder}\nIts files, which these instructions name by paths relative to it: ${listed}`
}

/** For the plugin's other files, which the model reads as they are. */
export function pluginNote({ plugin }: Entry): string {
  return plugin ? `It is part of the plugin in ${plugin} (\${CLAUDE_PLUGIN_ROOT}), whose files you may read.` : ''
}

/** Tells the model what the tools that the skill mentions are called here, or what to do without them. */
export function renamingNote({ facts }: Entry, body: string, loaded: AppTool[]): string {
  const text = [body, ...(facts.tools ?? []), ...(facts.allowedTools ?? [])].join(' ')
  const pairs = aliasesIn(text, loaded).map(({ alias, tool }) => `${alias} = ${tool.name}`)
  if (mentions(text, 'Skill')) pairs.push('Skill = select_skill')
  const renaming = pairs.length > 0 ? `Where they name another agent’s tool, use yours: ${pairs.join(', ')}.` : ''
  return [renaming, lackingNote(text)].filter(Boolean).join('\n')
}
