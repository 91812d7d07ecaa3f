import { join } from 'node:path'
import { entriesIn } from '../../base/folders.ts'
import { SOURCE_FILE } from '../../sources/names.ts'
import { IGNORED_FOLDERS } from '../library/walk.ts'
import { compareText } from '../view/names.ts'

const HIDDEN_FILES = new Set(['.DS_Store', SOURCE_FILE])
const FOLDERS_PER_FILE = 5

/** The files of a skill, the shallowest first, with `/` in their paths. */
export function filesIn(folder: string, limit: number): { files: string[]; moreFiles: boolean } {
  const files: string[] = []
  const prefixes = ['']
  for (const [index, prefix] of prefixes.entries()) {
    if (files.length > limit || index > limit * FOLDERS_PER_FILE)
      return { files: files.slice(0, limit), moreFiles: true }
    const children = entriesIn(join(folder, prefix)).sort((one, other) => compareText(one.name, other.name))
    for (const child of children) {
      if (IGNORED_FOLDERS.has(child.name) || HIDDEN_FILES.has(child.name)) continue
      if (child.isDirectory()) prefixes.push(`${prefix}${child.name}/`)
      else files.push(prefix + child.name)
    }
  }
  return { files: files.slice(0, limit), moreFiles: files.length > limit }
}
