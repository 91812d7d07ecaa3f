import { readdir, readFile, readlink, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { causeOf, codeOf, fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { INSTRUCTION_FILES } from '../../base/guidance.ts'
import { isInside, realPathOf } from '../../base/paths.ts'
import { decodeText } from '../../text/decode.ts'
import type { ChatDeps } from '../deps.ts'
import type { Transcript } from './transcript.ts'

export interface Instructions {
  name: string
  text: string
}

interface Reader {
  deps: Pick<ChatDeps, 'checkpoints'>
  chatId: string
  folder: string
  transcript: Transcript
}

const MAX_LINKS = 40
const MAX_BYTES = 1024 * 1024

/**
 * The `AGENTS.md` and `CLAUDE.md` of a folder, without what other chats wrote there and the owner has not kept.
 * One that cannot be read is left out, with a warning.
 */
export async function readInstructions(reader: Reader): Promise<Instructions[]> {
  const { deps, chatId, transcript } = reader
  const folder = realPathOf(reader.folder)
  const present = await readdir(folder).catch((error) => {
    // A scratch folder is made only when a tool first needs it.
    if (codeOf(error) === 'ENOENT') return []
    throw error
  })
  const held = await deps.checkpoints.heldPaths(chatId)
  const names = new Set([...present, ...held.filter((path) => dirname(path) === folder).map((path) => basename(path))])
  const found: Instructions[] = []
  for (const name of [...names].filter((name) => INSTRUCTION_FILES.includes(name.toLowerCase())).sort()) {
    try {
      const text = (await readInside({ ...reader, folder }, name, held)).replace(/\r\n?/g, '\n').trim()
      // One is often a copy of the other, a link to it, or Claude Code's import of it.
      const repeats = /^@agents\.md$/i.test(text) || found.some((other) => other.text === text)
      if (text && !repeats) found.push({ name, text })
    } catch (error) {
      transcript.note('warning', phrase('conversation.notes.instructionsSkipped', { name, cause: causeOf(error) }))
    }
  }
  return found
}

/** Links are followed one at a time, since a link itself may be what another chat changed. */
async function readInside({ deps, chatId, folder }: Reader, name: string, held: string[]): Promise<string> {
  let file = join(folder, name)
  for (let links = 0; links < MAX_LINKS; links++) {
    const reviewed = held.includes(file) ? await deps.checkpoints.reviewed(chatId, file) : undefined
    const link = reviewed ? reviewed.link : await readlink(file).catch(() => undefined)
    if (link !== undefined) {
      const target = resolve(dirname(file), link)
      file = join(realPathOf(dirname(target)), basename(target))
      continue
    }
    // A cloned repository could otherwise have any of the user's files sent to the provider.
    if (!isInside(file, folder)) throw fail('forbidden', 'conversation.errors.linksOutside')
    if (reviewed && !reviewed.bytes) return ''
    const stats = reviewed ? undefined : await stat(file)
    if (stats?.isFile() === false || (stats?.size ?? reviewed?.bytes?.length ?? 0) > MAX_BYTES) break
    return decodeText(reviewed?.bytes ?? (await readFile(file)), name)
  }
  throw fail('invalid', 'conversation.errors.notSmallFile')
}
