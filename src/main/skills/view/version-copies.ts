import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type AgentVersion, writeOut } from '../../base/agent-version.ts'
import type { SkillsDeps } from '../deps.ts'

const COPIES_KEPT = 8

/** Writes out the `skills/` of an older or proposed version, since a skill's scripts need real files. */
export function createVersionCopies(deps: SkillsDeps): (agent: AgentVersion) => Promise<string> {
  const copies = new Map<string, Promise<string>>()

  async function write(agent: AgentVersion): Promise<string> {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'prentice-version-')))
    await writeOut(agent, 'skills', folder)
    return folder
  }

  async function discard(key: string): Promise<void> {
    const copy = copies.get(key)
    copies.delete(key)
    const folder = await copy?.catch(() => undefined)
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }

  deps.onClose(async () => {
    for (const key of copies.keys()) await discard(key)
  })

  return async (agent) => {
    // Most changes leave the skills alone, so the versions that a bisection tries mostly share one copy.
    const key = `${agent.id} ${await agent.idOf('skills')}`
    const copy = copies.get(key) ?? write(agent)
    copies.delete(key)
    copies.set(key, copy)
    for (const old of [...copies.keys()].slice(0, -COPIES_KEPT)) await discard(old)
    return join(await copy, 'skills')
  }
}
