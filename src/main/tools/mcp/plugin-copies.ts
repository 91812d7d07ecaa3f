import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../../../shared/json.ts'
import { type AgentVersion, writeOut } from '../../base/agent-version.ts'
import type { ToolsDeps } from '../deps.ts'
import type { ServerSettings } from './config.ts'

// A plugin's server runs from a copy of the plugin. Servers install packages and keep data beside their code, and in the
// agent's own folder that would be an unreviewed change, which makes the plugin's skills unavailable.

/** In a plugin's copy, for `${CLAUDE_PLUGIN_DATA}`. */
export const PLUGIN_DATA = '.data'
const PLUGIN_FOLDER = /(?<=\$\{pluginCopies\}\/)skills\/[\p{L}\p{M}\p{N}_-]+/gu
const recordSchema = z.object({ id: z.string(), paths: z.array(z.string()) })

export const pluginCopiesOf = ({ home }: ToolsDeps, agentId: string): string => join(home.cache, 'plugins', agentId)

/** Brings the copies that a server's settings name up to the approved version. What the server wrote there stays. */
export async function updatePluginCopies(deps: ToolsDeps, agentId: string, settings: ServerSettings): Promise<void> {
  for (const folder of new Set(JSON.stringify(settings).match(PLUGIN_FOLDER))) {
    await updateCopy(await deps.agents.current(agentId), folder, pluginCopiesOf(deps, agentId))
  }
}

async function updateCopy(agent: AgentVersion, folder: string, copies: string): Promise<void> {
  const recordFile = join(copies, `${folder}.json`)
  const copied = recordSchema.safeParse(parseJson(await readFile(recordFile, 'utf8').catch(() => ''))).data
  const id = await agent.idOf(folder)
  if (copied?.id === id) return
  for (const path of copied?.paths ?? []) await rm(join(copies, path), { force: true, recursive: true })
  await mkdir(join(copies, folder, PLUGIN_DATA), { recursive: true, mode: 0o700 })
  await writeFile(recordFile, JSON.stringify({ id, paths: await writeOut(agent, folder, copies) }))
}
