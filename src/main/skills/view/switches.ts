import { basename, sep } from 'node:path'
import type { AgentConfig } from '../../../shared/contract/agents.ts'
import { keyOf } from './names.ts'
import type { Source } from './sources.ts'

export const SWITCH_LISTS = ['disabled', 'pinned', 'preloaded', 'model_invocable'] as const
export type SwitchList = (typeof SWITCH_LISTS)[number]

/**
 * The lists of `agent.json`, by `keyOf`. An entry is a skill's id, which stands for that skill alone, or a name, which
 * stands for whichever skill holds it.
 */
export type Switches = Record<SwitchList, ReadonlySet<string>>

export function switchesOf(config: AgentConfig['skills']): Switches {
  const keys = (list: SwitchList): Set<string> => new Set(config[list].map(keyOf))
  return {
    disabled: keys('disabled'),
    pinned: keys('pinned'),
    preloaded: keys('preloaded'),
    model_invocable: keys('model_invocable'),
  }
}

/** A skill's scope and its path in its root, as in `user/acme/deploy`. Unlike its name, no other skill can change it. */
export function idOf(folder: string, { scope, folder: root, standsFor }: Source): string {
  const path = standsFor ? standsFor + folder.slice(root.length) : folder.slice(root.length + 1) || basename(root)
  return `${scope}/${path.replaceAll(sep, '/')}`
}

export function isOn(list: ReadonlySet<string>, { id, name }: { id: string; name: string }): boolean {
  return list.size > 0 && (list.has(keyOf(id)) || list.has(keyOf(name)))
}
