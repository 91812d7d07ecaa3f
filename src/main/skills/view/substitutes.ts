import { relative } from 'node:path'
import { realPathOf } from '../../base/paths.ts'
import { isWithin } from '../library/entry.ts'
import type { Source } from './sources.ts'

/** Keeps a skill that is not the agent's own out of a view, and may show an earlier copy of it instead. */
export interface Substitute {
  /** The real path of a skill's folder, or of a folder above skills. It need not exist. */
  folder: string
  /** A folder of the same name, somewhere else. */
  copy?: string
}

/** Adds each copy as a source of its own, with the scope and precedence of the folder that it stands for. */
export function withCopies(sources: Source[], substitutes: Substitute[]): Source[] {
  const copies = substitutes.flatMap(({ folder, copy }) => {
    for (const source of sources) {
      const root = [source.folder, realPathOf(source.folder)].find((path) => isWithin(folder, path))
      if (copy && root) return { source, copy: { ...source, folder: copy, standsFor: relative(root, folder) } }
    }
    return []
  })
  return sources.flatMap((source) => [...copies.filter((one) => one.source === source).map(({ copy }) => copy), source])
}

/** A folder that has become a link hides its target too. */
export function hiddenBy(substitutes: Substitute[]): string[] {
  return substitutes.flatMap(({ folder }) => [folder, realPathOf(folder)])
}
