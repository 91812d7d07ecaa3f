import { basename, sep } from 'node:path'
import type { SkillScope } from '../../../shared/contract/skills.ts'
import type { Entry } from '../library/entry.ts'

/** Names match whatever their letter case. */
export function keyOf(name: string): string {
  return name.toLowerCase()
}

/** The key of a name as a user or a model wrote it. */
export const keyOfTyped = (name: string): string => keyOf(name.trim().normalize())

/** `plugin:name`, for a part of a plugin. */
export function qualifiedName({ plugin, facts }: Entry): string | undefined {
  return plugin && `${basename(plugin)}:${facts.name}`
}

/** The name that it goes by unless another has it. A skill in a plugin that was not installed keeps its own. */
export function claimedName(entry: Entry, scope: SkillScope): string {
  const isPart = entry.kind !== undefined || (scope === 'agent' && entry.folder !== entry.plugin)
  return (isPart && qualifiedName(entry)) || entry.facts.name
}

export function compareText(one: string, other: string): number {
  return one < other ? -1 : Number(one > other)
}

/** Of skills in one root that share a name, the one whose folder bears it comes first, then the shallowest. */
export function compareClaims(one: Entry, other: Entry): number {
  const bearsName = ({ folder, facts }: Entry): number => Number(basename(folder) === facts.name)
  return (
    bearsName(other) - bearsName(one) ||
    one.folder.split(sep).length - other.folder.split(sep).length ||
    compareText(one.folder, other.folder)
  )
}

/** A free name for a skill whose own is taken: its name after as much of its path as it takes, as in `acme:pdf`. */
export function distinctName({ folder, facts, kind }: Entry, root: string, isTaken: (key: string) => boolean): string {
  const steps = folder.slice(root.length + 1).split(sep)
  const parts = kind || steps.at(-1) === facts.name ? steps.slice(0, -1) : steps
  const prefixes = parts.map((_, index) => (index === 0 ? parts[0] : `${parts[0]}:${parts.slice(-index).join(':')}`))
  const names = prefixes.map((prefix) => `${prefix}:${facts.name}`.replace(/\s+/g, '-'))
  let name = names.find((candidate) => !isTaken(keyOf(candidate)))
  for (let number = 2; name === undefined; number += 1) {
    const candidate = `${names.at(-1) ?? facts.name}:${number}`
    if (!isTaken(keyOf(candidate))) name = candidate
  }
  return name
}
