import { lazy } from '../base/lazy.ts'
import { createPacer } from '../base/slices.ts'
import { decodeText, textOf } from '../text/decode.ts'
import { parseConfig } from './formats/config.ts'
import type { Repository } from './repository/repository.ts'
import { MODE } from '../git/objects.ts'
import type { Snapshot } from '../git/trees.ts'
import { CONFIG, PERSONA, PRINCIPLES } from './paths.ts'
import type { AgentVersion } from '../base/agent-version.ts'

export async function readText(files: Snapshot, path: string): Promise<string | undefined> {
  const bytes = await files.bytes(path)
  return bytes && decodeText(bytes, path)
}

/** A file that the owner committed broken fails where it is used, so the rest still works to mend it. */
export async function loadVersion(repo: Repository, commit: string, files: Snapshot): Promise<AgentVersion> {
  const later = async (path: string): Promise<() => string | undefined> => {
    const bytes = await files.bytes(path)
    return lazy(() => bytes && forPrompt(bytes, path))
  }
  const [configText, persona, principles] = [await later(CONFIG), await later(PERSONA), await later(PRINCIPLES)]
  const config = lazy(() => parseConfig(configText(), repo.id))
  const memory = []
  const pace = createPacer()
  for (const path of (await files.files('memory')).keys()) {
    const bytes = await files.bytes(path)
    if (bytes && textOf(bytes)) memory.push({ path, text: forPrompt(bytes, path) })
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
      return persona() ?? ''
    },
    get principles() {
      return principles() ?? ''
    },
    memory,
    read: (path) => readText(files, path),
    async readBytes(path) {
      const bytes = await files.bytes(path)
      return bytes && { bytes, executable: (await files.file(path))?.mode === MODE.program }
    },
    list: async (folder) => [...(await files.files(folder)).keys()],
    idOf: async (folder) => (await files.entry(folder))?.oid,
  }
}

function forPrompt(bytes: Buffer, path: string): string {
  return decodeText(bytes, path).replace(/\r\n?/g, '\n')
}
