import { join, relative } from 'node:path'
import { tryOr } from '../../../shared/errors.ts'
import { entriesIn } from '../../base/folders.ts'
import { isAtOrUnder, realPathOf } from '../../base/paths.ts'
import type { Source } from './sources.ts'

/** Keeps a skill that is not the agent's own out of a view, and may show an earlier copy of it instead. */
export interface Substitute {
  /** The real path of a skill's folder, or of a folder above skills. It need not exist. */
  folder: string
  /** A folder of the same name, somewhere else. */
  copy?: string
}

/** Where a source's skills really lie. */
interface Place {
  source: Source
  path: string
  /** The link in the source's folder that leads there. */
  name?: string
}

/** Adds each copy as a source of its own, with the scope and precedence of the folder that it stands for. */
export function withCopies(sources: Source[], substitutes: Substitute[]): Source[] {
  if (substitutes.length === 0) return sources
  // A link that is itself kept out of the view brings in nothing.
  const isKeptOut = ({ source, name = '' }: Place): boolean =>
    ownPlaces(source).some(({ path }) => substitutes.some(({ folder }) => isAtOrUnder(join(path, name), folder)))
  const places = [...sources.flatMap(ownPlaces), ...sources.flatMap(linkedPlaces).filter((place) => !isKeptOut(place))]
  const copies = substitutes.flatMap(({ folder, copy }) => {
    const place = places.find(({ path }) => isAtOrUnder(folder, path))
    if (!copy || !place) return []
    const { source, name, path } = place
    return {
      source,
      copy: { ...source, folder: copy, standsFor: name ? join(name, relative(path, folder)) : relative(path, folder) },
    }
  })
  return sources.flatMap((source) => [...copies.filter((one) => one.source === source).map(({ copy }) => copy), source])
}

function ownPlaces(source: Source): Place[] {
  return [source.folder, realPathOf(source.folder)].map((path) => ({ source, path }))
}

function linkedPlaces(source: Source): Place[] {
  return entriesIn(source.folder)
    .filter((entry) => entry.isSymbolicLink())
    .flatMap(({ name }) => tryOr((): Place[] => [{ source, name, path: realPathOf(join(source.folder, name)) }], []))
}

/** A folder that has become a link hides its target too. */
export function hiddenBy(substitutes: Substitute[]): string[] {
  return substitutes.flatMap(({ folder }) => [folder, realPathOf(folder)])
}
