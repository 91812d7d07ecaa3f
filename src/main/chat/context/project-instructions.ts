import { readdir, readFile, realpath, stat } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { causeOf, codeOf, fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { decodeText } from '../../text/decode.ts'
import type { Transcript } from './transcript.ts'

export interface Instructions {
  name: string
  text: string
}

const NAMES = ['agents.md', 'claude.md']
const MAX_BYTES = 1024 * 1024

/** The `AGENTS.md` and `CLAUDE.md` of a folder. One that cannot be read is left out, with a warning. */
export async function readInstructions(folder: string, transcript: Transcript): Promise<Instructions[]> {
  const present = await readdir(folder).catch((error) => {
    // A scratch folder is made only when a tool first needs it.
    if (codeOf(error) === 'ENOENT') return []
    throw error
  })
  const found: Instructions[] = []
  for (const name of present.filter((name) => NAMES.includes(name.toLowerCase())).sort()) {
    try {
      const text = (await readInside(folder, name)).replace(/\r\n?/g, '\n').trim()
      // One is often a copy of the other, a link to it, or Claude Code's import of it.
      const repeats = /^@agents\.md$/i.test(text) || found.some((other) => other.text === text)
      if (text && !repeats) found.push({ name, text })
    } catch (error) {
      transcript.note('warning', phrase('conversation.notes.instructionsSkipped', { name, cause: causeOf(error) }))
    }
  }
  return found
}

async function readInside(folder: string, name: string): Promise<string> {
  // A cloned repository could otherwise have any of the user's files sent to the provider.
  const file = await realpath(join(folder, name))
  if (!file.startsWith(join(await realpath(folder), sep))) throw fail('forbidden', 'conversation.errors.linksOutside')
  const stats = await stat(file)
  if (!stats.isFile() || stats.size > MAX_BYTES) throw fail('invalid', 'conversation.errors.notSmallFile')
  return decodeText(await readFile(file), name)
}
