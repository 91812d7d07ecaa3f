import { basename, sep } from 'node:path'
import type { Entry } from '../library/entry.ts'

/** Names match whatever their letter case. */
export function keyOf(name: string): string {
  return name.toLowerCase()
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
export function distinctName({ folder, facts }: Entry, root: string, isTaken: (key: string) => boolean): string {
  const steps = folder.slice(root.length + 1).split(sep)
  const parts = steps.at(-1) === facts.name ? steps.slice(0, -1) : steps
  const prefixes = parts.map((_, index) => (index === 0 ? parts[0] : `${parts[0]}:${parts.slice(-index).join(':')}`))
  const names = prefixes.map((prefix) => `${prefix}:${facts.name}`.replace(/\s+/g, '-'))
  let name = names.find((candidate) => !isTaken(keyOf(candidate)))
  for (let number = 2; name === undefined; number += 1) {
    const candidate = `${names.at(-1) ?? facts.name}:${number}`
    if (!isTaken(keyOf(candidate))) name = candidate
  }
  return name
}
