import { basename, dirname, join } from 'node:path'
import { tryOr } from '../../../shared/errors.ts'
import {
  INSTRUCTION_FILES,
  NESTED_INSTRUCTIONS,
  PROJECT_SKILL_FOLDERS,
  PROMPT_FOLDERS,
  RULES_FOLDER,
  SHARED_SKILL_FOLDERS,
  USER_SKILL_FOLDERS,
} from '../../base/guidance.ts'
import { foldersFrom, instructionFilesIn, isFile } from '../../base/instruction-files.ts'
import { isAtOrUnder, realPathOf } from '../../base/paths.ts'
import { projectRootOf } from '../../git/repository-layout.ts'
import { isSkillFile } from '../../sources/names.ts'
import { foldersAbove, namesIn, statOf } from '../disk.ts'
import { repositoryOf } from '../repository.ts'
import type { Difference } from '../scan/compare.ts'
import type { TurnRef } from '../service.ts'
import type { Step } from '../state.ts'
import type { Store } from '../store/store.ts'
import { formerImports, withImports } from './imports.ts'
import { linkedFilesIn, linkedSkillsIn, targetOf } from './links.ts'
import { subprojectsOf } from './subprojects.ts'
import { checkoutTest } from './worktrees.ts'

// Guidance is what later chats obey: instruction files with what they import, skills, commands and subagents.

const isInstructions = (path: string): boolean => INSTRUCTION_FILES.includes(basename(path).toLowerCase())
const RULE = /[/\\]\.claude[/\\]rules($|[/\\])/i
const PROMPT_FOLDER = /^.*?[/\\]\.claude[/\\](commands|agents)(?=$|[/\\])/i
const PROMPTS = Object.values(PROMPT_FOLDERS)
/** A path in which, or through which, skills are looked for. */
export const LEADS_TO_SKILLS: RegExp = /[/\\](skills([/\\]|$)|(\.claude|\.agents|\.txcode|cow)$)/i

/** The real paths of the guidance in a folder, whether it exists or not. */
export function guidancePathsIn(folder: string, userHome: string): string[] {
  const usual = INSTRUCTION_FILES.map((name) => name.replace(/^\w+/, (stem) => stem.toUpperCase()))
  const root = projectRootOf(folder, userHome)
  const places = foldersFrom(root, folder)
  const inUse = [
    ...withImports(
      places.flatMap((place) => instructionFilesIn(place)),
      userHome,
    ),
  ]
  const paths = [
    ...places.flatMap((place) => [...usual, NESTED_INSTRUCTIONS, RULES_FOLDER].map((name) => join(place, name))),
    ...inUse.filter((path) => isFile(path) && isAtOrUnder(targetOf(path), root)),
    ...places.flatMap((place) => [...SHARED_SKILL_FOLDERS, ...PROMPTS].map((name) => join(place, name))),
    ...PROJECT_SKILL_FOLDERS.map((name) => join(folder, name)),
    ...[...USER_SKILL_FOLDERS, ...PROMPTS].map((name) => join(userHome, name)),
  ]
  return [...new Set(paths.map(targetOf))].filter((path) => !isAtOrUnder(folder, path))
}

/** Gives, for each path that a call changed, the instruction file, or the folder of a skill or of commands, that it is part of. */
export async function guidanceFinder(
  { id, folder }: TurnRef,
  store: Store,
  changed: Difference[],
): Promise<(path: string, step: Step) => string | undefined> {
  if (changed.length === 0) return () => undefined
  const { home, userHome } = store.deps
  const [ownFolder, userFolder] = [realPathOf(home.root), realPathOf(userHome)]
  const root = projectRootOf(folder, userHome)
  const places = [...new Set([...foldersFrom(root, folder), ...(await subprojectsOf(store, id, root))])]
  const isRead = instructionTest(root, places, store, changed)
  // Each may be a link to a folder of any name.
  const promptFolders = [...places, userHome].flatMap((base) => PROMPTS.map((name) => targetOf(join(base, name))))
  const linkedFrom = new Map(
    promptFolders.flatMap((place) => linkedFilesIn(place).map(({ target }) => [target, place])),
  )
  const skillFolders = [
    ...places.flatMap((place) => PROJECT_SKILL_FOLDERS.map((name) => join(place, name))),
    ...USER_SKILL_FOLDERS.map((name) => join(userHome, name)),
  ]
  // That takes a look at every skill, so only a change to a Markdown file calls for it.
  if (changed.some(({ path }) => /\.md$/i.test(path)))
    for (const [target, skill] of skillFolders.flatMap(linkedSkillsIn)) linkedFrom.set(target, skill)
  const ruleFolder = targetOf(join(folder, RULES_FOLDER))
  const isSkill = new Map(
    changed.filter(({ path }) => isSkillFile(basename(path))).map(({ path }) => [dirname(path), true]),
  )
  function holdsSkill(place: string): boolean {
    if (isAtOrUnder(userFolder, place) || place === dirname(place)) return false
    if (!isSkill.has(place)) {
      const isPlugin = (name: string): boolean => name === '.claude-plugin' && LEADS_TO_SKILLS.test(place)
      isSkill.set(
        place,
        namesOrNone(place).some((name) => isSkillFile(name) || isPlugin(name)),
      )
    }
    return isSkill.get(place) === true
  }

  function guidanceOf(path: string, { before, after }: Step): string | undefined {
    // No other chat reads a chat's scratch folder.
    if (isAtOrUnder(path, ownFolder) || repositoryOf(path)) return undefined
    const kinds = [before?.kind, after?.kind]
    if (!kinds.includes('file') && !kinds.includes('link')) return undefined
    const prompts = PROMPT_FOLDER.exec(path)?.[0] ?? promptFolders.find((place) => isAtOrUnder(path, place))
    if (prompts) return prompts
    const skill = foldersAbove(path).findLast(holdsSkill)
    if (skill && LEADS_TO_SKILLS.test(skill)) return skill
    if (skill || linkedFrom.has(path)) return linkedFrom.get(path) ?? skill
    const isLinkToSkills = kinds.includes('link') && LEADS_TO_SKILLS.test(path)
    const isRule = RULE.test(path) || isAtOrUnder(path, ruleFolder)
    return isInstructions(path) || isRule || isLinkToSkills || isRead(path) ? path : undefined
  }

  const isCheckedOut = checkoutTest(store, folder, changed)
  return (path, step) => {
    const guidance = guidanceOf(path, step)
    return guidance && !isCheckedOut(path, step) ? guidance : undefined
  }
}

/** Whether the instructions of these places, or of a folder above a path, link to that path or import it. */
function instructionTest(
  root: string,
  places: string[],
  store: Store,
  changed: Difference[],
): (path: string) => boolean {
  const { userHome } = store.deps
  const byFolder = new Map<string, Set<string>>()
  function readIn(place: string): Set<string> {
    const paths = byFolder.get(place) ?? withImports(instructionFilesIn(place), userHome)
    byFolder.set(place, paths)
    return paths
  }
  const inUse = new Set(places.flatMap((place) => [...readIn(place)]))
  const edited = changed.filter(({ path }) => isInstructions(path) || RULE.test(path) || inUse.has(path))
  const former = withImports(formerImports(store, edited), userHome)
  return (path) =>
    isAtOrUnder(path, root) &&
    (inUse.has(path) || former.has(path) || foldersFrom(root, dirname(path)).some((place) => readIn(place).has(path)))
}

function namesOrNone(folder: string): string[] {
  return tryOr(() => (statOf(folder)?.isDirectory() ? namesIn(folder) : []), [])
}
