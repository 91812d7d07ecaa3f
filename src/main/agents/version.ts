import { fail } from '../../shared/errors.ts'
import { lazy } from '../base/lazy.ts'
import { createPacer } from '../base/slices.ts'
import { decodeText } from '../text/decode.ts'
import { parseConfig } from './formats/config.ts'
import { type CachedRepository, textOfBlob } from './repository/repository.ts'
import { MODE } from '../git/objects.ts'
import { isRegular, type Snapshot } from '../git/trees.ts'
import { CONFIG, PERSONA, PRINCIPLES } from './paths.ts'
import type { AgentVersion } from '../base/agent-version.ts'

/** Null for a file that is not text, and undefined for one that is not there. */
type Text = string | null | undefined

export async function readText(files: Snapshot, path: string): Promise<string | undefined> {
  const bytes = await files.bytes(path)
  return bytes && decodeText(bytes, path)
}

/** A file that the owner committed broken fails where it is used, so the rest still works to mend it. */
export async function loadVersion(repo: CachedRepository, commit: string, files: Snapshot): Promise<AgentVersion> {
  const textAt = async (path: string): Promise<Text> => {
    const entry = await files.file(path)
    return entry && isRegular(entry) ? textOfBlob(files.objects, entry.oid, repo.texts) : undefined
  }
  const [configText, persona, principles] = [await textAt(CONFIG), await textAt(PERSONA), await textAt(PRINCIPLES)]
  const config = lazy(() => parseConfig(usable(configText, CONFIG), repo.id))
  const memory = []
  const pace = createPacer()
  for (const path of (await files.files('memory')).keys()) {
    const text = await textAt(path)
    if (text) memory.push({ path, text: forPrompt(text) })
    await pace()
  }
  return {
    id: repo.id,
    commit,
    dir: repo.dir,
    get config() {
      return config()
    },
    get persona() {
      return forPrompt(usable(persona, PERSONA))
    },
    get principles() {
      return forPrompt(usable(principles, PRINCIPLES))
    },
    memory,
    read: async (path) => usable(await textAt(path), path),
    async readBytes(path) {
      const bytes = await files.bytes(path)
      return bytes && { bytes, executable: (await files.file(path))?.mode === MODE.program }
    },
    list: async (folder) => [...(await files.files(folder)).keys()],
    idOf: async (folder) => (await files.entry(folder))?.oid,
  }
}

function usable(text: Text, file: string): string | undefined {
  if (text === null) throw fail('invalid', 'common.errors.notText', { file })
  return text
}

function forPrompt(text = ''): string {
  return text.replace(/\r\n?/g, '\n')
}
