import { withConfig } from '../../agents/formats/config.ts'
import { CONFIG } from '../../agents/paths.ts'
import type { ChangeRequest } from '../../agents/service.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { keyOf } from '../view/names.ts'
import { SWITCH_LISTS } from '../view/switches.ts'

/**
 * The change to `agent.json`, if one is needed, that drops the switches of the skills in these folders of the agent's
 * repository, and those kept under `names`. The skills in the `preloaded` folders become active from the start.
 */
export async function dropSwitches(
  agent: AgentVersion,
  folders: string[],
  { names = [], preloaded = [] }: { names?: string[]; preloaded?: string[] } = {},
): Promise<ChangeRequest['changes']> {
  const { skills } = agent.config
  const idOf = (folder: string): string => folder.replace(/^skills\//, 'agent/')
  const prefixes = folders.map((folder) => keyOf(`${idOf(folder)}/`))
  const isDropped = (entry: string): boolean =>
    prefixes.some((prefix) => keyOf(`${entry}/`).startsWith(prefix)) || names.map(keyOf).includes(keyOf(entry))
  const lists = SWITCH_LISTS.filter((list) => skills[list].some(isDropped))
  if (lists.length + preloaded.length === 0) return []
  const kept = Object.fromEntries(lists.map((list) => [list, skills[list].filter((entry) => !isDropped(entry))]))
  if (preloaded.length > 0) kept.preloaded = [...(kept.preloaded ?? skills.preloaded), ...preloaded.map(idOf)]
  return [{ path: CONFIG, content: withConfig(await agent.read(CONFIG), { skills: { ...skills, ...kept } }) }]
}
