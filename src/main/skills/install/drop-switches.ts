import { withConfig } from '../../agents/formats/config.ts'
import { CONFIG } from '../../agents/paths.ts'
import type { ChangeRequest } from '../../agents/service.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { keyOf } from '../view/names.ts'
import { SWITCH_LISTS } from '../view/switches.ts'

/**
 * The change to `agent.json`, if one is needed, that drops the switches of the skills in these folders of the agent's
 * repository, and those kept under these names.
 */
export async function dropSwitches(
  agent: AgentVersion,
  folders: string[],
  names: string[] = [],
): Promise<ChangeRequest['changes']> {
  const { skills } = agent.config
  const prefixes = folders.map((folder) => keyOf(`${folder.replace(/^skills\//, 'agent/')}/`))
  const isDropped = (entry: string): boolean =>
    prefixes.some((prefix) => keyOf(`${entry}/`).startsWith(prefix)) || names.map(keyOf).includes(keyOf(entry))
  const lists = SWITCH_LISTS.filter((list) => skills[list].some(isDropped))
  if (lists.length === 0) return []
  const kept = Object.fromEntries(lists.map((list) => [list, skills[list].filter((entry) => !isDropped(entry))]))
  return [{ path: CONFIG, content: withConfig(await agent.read(CONFIG), { skills: { ...skills, ...kept } }) }]
}
