import { type Dirent, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { tryOr } from '../../../shared/errors.ts'
import {
  INSTRUCTION_FILES,
  NESTED_INSTRUCTIONS,
  PROJECT_SKILL_FOLDERS,
  PROMPT_FOLDERS,
  RULES_FOLDER,
} from '../../base/guidance.ts'
import { foldersFrom, HOLDS_NO_PROJECT, instructionFilesIn, isFile } from '../../base/instruction-files.ts'
import { isAtOrUnder, realPathOf } from '../../base/paths.ts'
import { createPacer } from '../../base/slices.ts'
import { isDiverted, statOf } from '../disk.ts'
import type { Store } from '../store/store.ts'
import { withImports } from './imports.ts'
import { targetOf } from './links.ts'

/** A command waits for two looks at each. */
const MAX_FOLDERS = 2000
const NESTED = [NESTED_INSTRUCTIONS, RULES_FOLDER, ...PROJECT_SKILL_FOLDERS, ...Object.values(PROMPT_FOLDERS)]

/**
 * The folders in one that is too large for Undo, each with the guidance that lies in it: the nearest, and those that
 * chats work in, however deep or hidden they are.
 */
export async function guidanceByFolder(top: string, deps: Store['deps']): Promise<Map<string, string[]>> {
  const home = realPathOf(deps.home.root)
  const inUse = deps
    .workingFolders()
    .map(targetOf)
    .filter((folder) => isAtOrUnder(folder, top) && !isAtOrUnder(folder, home))
  const pace = createPacer()
  const found = new Map<string, string[]>()
  const queue = new Set([top, ...inUse.flatMap((folder) => foldersFrom(top, folder))])
  const limit = queue.size + MAX_FOLDERS
  for (const folder of queue) {
    await pace()
    const entries = entriesOf(folder)
    if (!entries) continue
    const paths: string[] = []
    for (const entry of entries) {
      const { name } = entry
      if (INSTRUCTION_FILES.includes(name.toLowerCase())) paths.push(join(folder, name))
      if (!entry.isDirectory()) continue
      const nested = NESTED.filter((path) => path === name || path.startsWith(`${name}/`))
      paths.push(...nested.map((path) => join(folder, path)).filter(isThere))
      const path = join(folder, name)
      if (queue.size < limit && !HOLDS_NO_PROJECT.test(name) && path !== home) queue.add(path)
    }
    found.set(folder, paths)
  }
  return found
}

const latest = new WeakMap<Store, { key: string; folders: Promise<string[]> }>()

/** The folders of a project that have guidance. They are looked for once in a turn, whose own new ones await review. */
export function subprojectsOf(store: Store, turnId: string, root: string): Promise<string[]> {
  const key = `${turnId} ${root}`
  const known = latest.get(store)
  if (known?.key === key) return known.folders
  const folders = guidanceByFolder(root, store.deps).then((found) =>
    [...found].flatMap(([folder, paths]) => (paths.length > 0 ? folder : [])),
  )
  latest.set(store, { key, folders })
  return folders
}

/** The files of a project that its instructions link to or import. */
export function importedIn(folder: string, userHome: string): string[] {
  const paths = [...withImports(instructionFilesIn(folder), userHome)]
  return paths.filter((path) => isAtOrUnder(path, folder) && isFile(path) && isThere(path))
}

function isThere(path: string): boolean {
  return tryOr(() => !isDiverted(path) && statOf(path) !== undefined, false)
}

function entriesOf(folder: string): Dirent[] | undefined {
  return tryOr(() => readdirSync(folder, { withFileTypes: true }), undefined)
}
