import { statSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { tryOr } from '../../shared/errors.ts'
import { namesIn } from './folders.ts'
import { INSTRUCTION_FILES, NESTED_INSTRUCTIONS, RULES_FOLDER } from './guidance.ts'
import { expandHome, isInside, realPathOf } from './paths.ts'

export const MAX_INSTRUCTION_BYTES: number = 1024 * 1024
export const MAX_INSTRUCTION_FILES = 200
/** How many times in a row an imported file may import another. */
export const MAX_IMPORT_DEPTH = 4
const MAX_RULE_DEPTH = 8
/** The names of folders that hold other people's files, or programs' own. */
export const HOLDS_NO_PROJECT: RegExp = /^(\..*|node_modules|skills|Library|AppData)$/

const CODE = /^ *(`{3,}|~{3,})[^]*?(^ *\1|(?![^]))|`[^`\n]*`|<!--[^]*?(-->|(?![^]))/gm
const IMPORT = /(?<=^|[\s(（：，])@((?:\\ |[^\s,;)，。；）])+)/g

/** From the top of the project down to the folder. */
export function foldersFrom(root: string, folder: string): string[] {
  return folder === root || !isInside(folder, root) ? [folder] : [...foldersFrom(root, dirname(folder)), folder]
}

/** The instruction files of one folder, in the order that they are read. `deleted` paths count as if they existed. */
export function instructionFilesIn(folder: string, deleted: string[] = []): string[] {
  const rules = join(folder, RULES_FOLDER)
  const nested = join(folder, NESTED_INSTRUCTIONS)
  const children = childrenOf(folder)
  const hidden = children.includes(dirname(nested))
    ? [...childrenOf(dirname(nested)), ...instructionFilesUnder(rules)]
    : []
  const paths = [...new Set([...children, ...hidden, ...deleted])].sort()
  const named = INSTRUCTION_FILES.map((name) =>
    paths.filter((path) => dirname(path) === folder && basename(path).toLowerCase() === name),
  )
  return [
    ...named.slice(0, -1).flat(),
    ...paths.filter((path) => path.toLowerCase() === nested.toLowerCase()),
    ...paths.filter((path) => path.startsWith(rules + sep) && /\.md$/i.test(path)),
    // Personal instructions come last, so that they have the last word.
    ...(named.at(-1) ?? []),
  ]
}

/** The paths that a file's `@path` words name, outside code and comments. Most name no file: `@alice`, `@types/node`. */
export function importsIn(text: string, file: string, userHome: string): string[] {
  const written = Array.from(text.replace(CODE, ' ').matchAll(IMPORT), ([, path = '']) =>
    path.replaceAll('\\ ', ' ').replace(/#.*|[.:!?]{1,9}$/, ''),
  )
  // Merely looking at a share makes Windows sign in to its server.
  const local = written.filter((path) => path && !/^[/\\]{2}|\0/.test(path))
  return [...new Set(local.map((path) => resolve(dirname(file), expandHome(path, userHome))))]
}

export function isFile(path: string): boolean {
  return tryOr(() => statSync(path).isFile(), false)
}

function childrenOf(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name))
}

/** The Markdown files under a folder. Each real folder is entered once, since links may lead in a circle. */
export function instructionFilesUnder(folder: string, seen: Set<string> = new Set(), depth = 0): string[] {
  const children = childrenOf(folder)
  if (children.length === 0 || depth > MAX_RULE_DEPTH || seen.size > MAX_INSTRUCTION_FILES) return []
  const real = realPathOf(folder)
  if (seen.has(real)) return []
  seen.add(real)
  return children.flatMap((path) => (/\.md$/i.test(path) ? path : instructionFilesUnder(path, seen, depth + 1)))
}
