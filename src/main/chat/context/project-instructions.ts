import { readFile, stat } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { causeOf, fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { RULES_FOLDER } from '../../base/guidance.ts'
import {
  foldersFrom,
  importsIn,
  instructionFilesIn,
  isFile,
  MAX_IMPORT_DEPTH,
  MAX_INSTRUCTION_BYTES,
  MAX_INSTRUCTION_FILES,
} from '../../base/instruction-files.ts'
import { isInside, linkTargetOf, MAX_LINKS, realPathOf } from '../../base/paths.ts'
import { projectRootOf } from '../../git/repository-layout.ts'
import { splitSkill } from '../../skills/format/split.ts'
import { decodeText } from '../../text/decode.ts'
import { credentialPaths, isCredential } from '../../tools/permissions/places.ts'
import type { ChatDeps } from '../deps.ts'
import type { Transcript } from './transcript.ts'

export interface Instructions {
  /** Its path from the working folder. */
  name: string
  text: string
}

interface Reader {
  deps: Pick<ChatDeps, 'checkpoints' | 'secrets' | 'home' | 'userHome'>
  chatId: string
  folder: string
  transcript: Transcript
}

/**
 * The instruction files from the top of the repository down to the folder, each followed by what it imports, without
 * what other chats wrote there and the owner has not kept. One that cannot be read is left out, with a warning.
 * With `subfolder`, only those of that folder.
 */
export async function readInstructions(reader: Reader, subfolder?: string): Promise<Instructions[]> {
  const { deps, chatId, transcript } = reader
  const folder = realPathOf(reader.folder)
  // A scratch folder belongs to no repository, even if Prentice's home lies in one.
  const root = isInside(folder, realPathOf(deps.home.root)) ? folder : projectRootOf(folder, deps.userHome)
  const held = await deps.checkpoints.heldPaths(chatId)
  const seen = new Set<string>()
  const found: Instructions[] = []

  async function add(path: string, depth: number): Promise<void> {
    if (seen.has(path) || seen.size > MAX_INSTRUCTION_FILES) return
    seen.add(path)
    const name = relative(folder, path).replaceAll(sep, '/')
    try {
      if (seen.size > MAX_INSTRUCTION_FILES)
        throw fail('invalid', 'plugins.errors.tooManyFiles', { limit: MAX_INSTRUCTION_FILES })
      if (depth > MAX_IMPORT_DEPTH) throw fail('invalid', 'plugins.errors.tooDeep', { limit: MAX_IMPORT_DEPTH })
      const written = (await readInside(reader, { path, root, held })).replace(/\r\n?/g, '\n').trim()
      const text = deps.secrets.redactFor(
        chatId,
        path.includes(join(sep, RULES_FOLDER, sep)) ? await ruleIn(written) : written,
      )
      const imports = importsIn(written, path, deps.userHome).filter((other) => isFile(other) || held.includes(other))
      // One is often a copy of another, a link to it, or nothing but its import.
      const repeats = (/^@\S+$/.test(text) && imports.length > 0) || found.some((other) => other.text === text)
      if (text && !repeats) found.push({ name, text })
      for (const other of imports) await add(other, depth + 1)
    } catch (error) {
      transcript.note('warning', phrase('conversation.notes.instructionsSkipped', { name, cause: causeOf(error) }))
    }
  }

  const places = subfolder ? [subfolder] : foldersFrom(root, folder)
  for (const place of places) for (const path of instructionFilesIn(place, held)) await add(path, 0)
  return found
}

/** A rule's frontmatter may limit it to some files. */
async function ruleIn(text: string): Promise<string> {
  const parts = splitSkill(text)
  if (typeof parts === 'string') return text
  const { readFrontmatter } = await import('../../skills/format/frontmatter.ts')
  const paths = [readFrontmatter(parts.frontmatter, 1).fields.get('paths')?.value || []]
    .flat()
    .filter((path) => typeof path === 'string')
  return paths.length > 0 && parts.body ? `Only for files that match ${paths.join(', ')}:\n\n${parts.body}` : parts.body
}

async function readInside(
  reader: Reader,
  { path, root, held }: { path: string; root: string; held: string[] },
): Promise<string> {
  const { deps, folder } = reader
  const { file, reviewed } = await follow(reader, path, held)
  // A cloned repository could otherwise have any of the user's files sent to the provider.
  if (!isInside(file, root)) throw fail('forbidden', 'conversation.errors.linksOutside')
  const home = realPathOf(deps.home.root)
  const isPrivate =
    isCredential(file, credentialPaths(realPathOf(deps.userHome))) ||
    (isInside(file, home) && !isInside(realPathOf(folder), home))
  if (isPrivate || isInside(file, '/proc')) throw fail('forbidden', 'plugins.errors.private')
  if (reviewed && !reviewed.bytes) return ''
  const stats = reviewed ? undefined : await stat(file)
  if (stats?.isFile() === false || (stats?.size ?? reviewed?.bytes?.length ?? 0) > MAX_INSTRUCTION_BYTES)
    throw fail('invalid', 'conversation.errors.notSmallFile')
  return decodeText(reviewed?.bytes ?? (await readFile(file)), basename(path))
}

/**
 * Where a path leads, and what was there if it waits for review. Links are followed one at a time, to folders too,
 * since any of them may be what another chat changed.
 */
async function follow(
  reader: Reader,
  path: string,
  held: string[],
  budget = { links: MAX_LINKS },
): Promise<{ file: string; reviewed?: { bytes?: Buffer } }> {
  if (path === dirname(path)) return { file: path }
  const parent = await follow(reader, dirname(path), held, budget)
  const file = join(parent.reviewed ? parent.file : realPathOf(parent.file), basename(path))
  const own = held.includes(file) ? await reader.deps.checkpoints.reviewed(reader.chatId, file) : undefined
  // What lies behind a link that waits for review is not there yet.
  const reviewed = own ?? (parent.reviewed ? {} : undefined)
  const link = reviewed ? own?.link : linkTargetOf(file)
  if (link === undefined) return { file, reviewed }
  if (--budget.links < 0) throw fail('invalid', 'conversation.errors.notSmallFile')
  return follow(reader, resolve(dirname(file), link), held, budget)
}
