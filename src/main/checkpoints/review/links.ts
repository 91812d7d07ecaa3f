import { basename, dirname, join, resolve } from 'node:path'
import { tryOr } from '../../../shared/errors.ts'
import { namesIn } from '../../base/folders.ts'
import { instructionFilesUnder } from '../../base/instruction-files.ts'
import { isAtOrUnder, linkTargetOf, realPathOf } from '../../base/paths.ts'
import { statOf } from '../disk.ts'

/** A link that leads in a circle stands for itself. It must not keep what else a call did from being reviewed. */
export function targetOf(path: string): string {
  return tryOr(() => realPathOf(path), path)
}

/** The Markdown files that a folder holds through links to other places, each with its real path. */
export function linkedFilesIn(folder: string): { path: string; target: string }[] {
  return instructionFilesUnder(folder)
    .map((path) => ({ path, target: targetOf(path) }))
    .filter(({ target }) => /\.md$/i.test(target) && !isAtOrUnder(target, folder))
}

/** Each link that a path leads through. Turning any of them changes what is read there. */
export function linksOn(path: string, found: Set<string> = new Set()): Set<string> {
  if (path === dirname(path) || tryOr(() => realPathOf(path) === path, false)) return found
  linksOn(dirname(path), found)
  const place = join(targetOf(dirname(path)), basename(path))
  const link = found.has(place) ? undefined : linkTargetOf(place)
  return link === undefined ? found : linksOn(resolve(dirname(place), link), found.add(place))
}

/** The skills in a folder whose `SKILL.md` is a link, by the real path that it leads to. */
export function linkedSkillsIn(folder: string): [target: string, skill: string][] {
  return namesIn(folder)
    .map((name) => join(folder, name, 'SKILL.md'))
    .filter((file) => tryOr(() => statOf(file)?.isSymbolicLink(), false))
    .map((file) => [targetOf(file), targetOf(dirname(file))])
}
