import { join } from 'node:path'
import { isSame, type Step } from '../state.ts'
import { type Node, stateOf } from '../store/snapshots.ts'

export interface Difference extends Step {
  path: string
}

/** Every path that differs between two snapshots, each folder before what is in it. */
export function* differences(path: string, before: Node | undefined, after: Node | undefined): Generator<Difference> {
  if (before === after) return
  if (!isSame(before, after)) yield { path, before: stateOf(before), after: stateOf(after) }
  const [older, newer] = [before, after].map((node) => (node?.kind === 'folder' ? node : undefined))
  // A file that a scan did not see may well have been there.
  if (older && newer && (older.leftOut || newer.leftOut)) return
  for (const [name, child] of older?.children ?? []) {
    const now = newer?.children?.get(name)
    if (now !== child) yield* differences(join(path, name), child, now)
  }
  for (const [name, child] of newer?.children ?? []) {
    if (!older?.children?.has(name)) yield* differences(join(path, name), undefined, child)
  }
}
