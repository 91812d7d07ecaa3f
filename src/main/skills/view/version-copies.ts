import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { AgentVersion } from '../../agents/service.ts'
import type { Core } from '../../core/core.ts'

const COPIES_KEPT = 8

/** Writes out the `skills/` of an older or proposed version, since a skill's scripts need real files. */
export function createVersionCopies(core: Core): (agent: AgentVersion) => Promise<string> {
  const copies = new Map<string, Promise<string>>()

  async function write(agent: AgentVersion): Promise<string> {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'prentice-version-')))
    for (const path of await agent.list('skills')) {
      const file = await agent.readBytes(path)
      if (!file) continue
      await mkdir(dirname(join(folder, path)), { recursive: true })
      await writeFile(join(folder, path), file.bytes, { mode: file.executable ? 0o755 : 0o644 })
    }
    return folder
  }

  async function discard(commit: string): Promise<void> {
    const copy = copies.get(commit)
    copies.delete(commit)
    const folder = await copy?.catch(() => undefined)
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }

  core.onClose(async () => {
    for (const commit of copies.keys()) await discard(commit)
  })

  return async (agent) => {
    const copy = copies.get(agent.commit) ?? write(agent)
    copies.delete(agent.commit)
    copies.set(agent.commit, copy)
    for (const commit of [...copies.keys()].slice(0, -COPIES_KEPT)) await discard(commit)
    return join(await copy, 'skills')
  }
}
