import { basename, dirname, join } from 'node:path'
import { INSTRUCTION_FILES, PROJECT_SKILL_FOLDERS, USER_SKILL_FOLDERS } from '../../base/guidance.ts'
import { realPathOf } from '../../base/paths.ts'
import type { CheckpointsDeps } from '../deps.ts'
import { foldersAbove, isAtOrUnder, namesIn, statOf } from '../disk.ts'
import { repositoryOf } from '../repository.ts'
import type { Difference } from '../scan/compare.ts'
import type { Step } from '../state.ts'

// Guidance is what later chats obey: instruction files and skills.

const isInstructions = (path: string): boolean => INSTRUCTION_FILES.includes(basename(path).toLowerCase())
const isSkillFile = (path: string): boolean => basename(path).toLowerCase() === 'skill.md'
/** A path in which, or through which, skills are looked for. */
export const LEADS_TO_SKILLS: RegExp = /[/\\](skills([/\\]|$)|(\.claude|\.agents|\.txcode|cow)$)/i

/** The real paths of the guidance in a folder, whether it exists or not. */
export function guidancePathsIn(folder: string, userHome: string): string[] {
  const usual = INSTRUCTION_FILES.map((name) => name.replace(/^\w+/, (stem) => stem.toUpperCase()))
  const own = [...usual, ...namesOrNone(folder).filter(isInstructions), ...PROJECT_SKILL_FOLDERS]
  const paths = [...own.map((name) => join(folder, name)), ...USER_SKILL_FOLDERS.map((name) => join(userHome, name))]
  return [...new Set(paths.map((path) => realPathOf(path)))].filter((path) => !isAtOrUnder(folder, path))
}

/** Gives, for each path that a call changed, the instruction file or the skill's folder that it is part of. */
export function guidanceFinder(
  folder: string,
  { home, userHome }: CheckpointsDeps,
  changed: Difference[],
): (path: string, step: Step) => string | undefined {
  if (changed.length === 0) return () => undefined
  const [ownFolder, userFolder] = [realPathOf(home.root), realPathOf(userHome)]
  // `AGENTS.md` may be a link to a file of any name.
  const linked = namesOrNone(folder)
    .filter(isInstructions)
    .map((name) => realPathOf(join(folder, name)))
  const isSkill = new Map(changed.filter(({ path }) => isSkillFile(path)).map(({ path }) => [dirname(path), true]))
  function holdsSkill(place: string): boolean {
    if (isAtOrUnder(userFolder, place) || place === dirname(place)) return false
    if (!isSkill.has(place)) isSkill.set(place, namesOrNone(place).some(isSkillFile))
    return isSkill.get(place) === true
  }

  return (path, { before, after }) => {
    // No other chat reads a chat's scratch folder.
    if (isAtOrUnder(path, ownFolder) || repositoryOf(path)) return undefined
    const kinds = [before?.kind, after?.kind]
    if (!kinds.includes('file') && !kinds.includes('link')) return undefined
    const skill = foldersAbove(path).findLast(holdsSkill)
    if (skill) return skill
    const isLinkToSkills = kinds.includes('link') && LEADS_TO_SKILLS.test(path)
    return isInstructions(path) || linked.includes(path) || isLinkToSkills ? path : undefined
  }
}

function namesOrNone(folder: string): string[] {
  try {
    return statOf(folder)?.isDirectory() ? namesIn(folder) : []
  } catch {
    return []
  }
}
