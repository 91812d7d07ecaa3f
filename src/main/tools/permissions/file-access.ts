import { existsSync } from 'node:fs'
import { dirname, isAbsolute, resolve } from 'node:path'
import type { Question, Rule } from '../../../shared/contract/tools.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { packageRoot } from '../../base/entries.ts'
import { resolveLookAlikes } from '../../base/look-alike-path.ts'
import { contractHome, expandHome, isInside, isOnOtherShare, realPathOf, shownPath } from '../../base/paths.ts'
import type { ToolContext } from '../../base/tool.ts'
import type { ToolsDeps } from '../deps.ts'
import type { Toolbox } from '../toolbox.ts'
import type { PermissionRequest } from './permissions.ts'
import { isCredential, isInPrenticeHome, isInSkill, locate, type Places, placesOf, runsUnasked } from './places.ts'

export interface Target {
  /** The real path. */
  path: string
  /** The path as people and the model see it. */
  name: string
  /** The path that was given does not exist, and this one looks the same. */
  isLookAlike: boolean
  places: Places
}

/** What a path that the model gives stands for. */
export function targetOf(deps: ToolsDeps, given: string, context: ToolContext): Target {
  const places = placesOf(deps, context)
  const { cwd, userHome, activeSkills } = places
  const written = resolve(cwd, expandHome(given, userHome))
  // Merely looking at a share makes Windows sign in to its server.
  if (process.platform === 'win32' && isOnOtherShare(written, [cwd, userHome, ...activeSkills])) {
    throw new Error('The file tools reach a network share only if the working folder is on it.')
  }
  // Before any permission is checked, so that the checks are about the file that will be used.
  const spelled = resolveLookAlikes(written)
  const path = realPathOf(spelled)
  return { path, name: shownPath(path, cwd), isLookAlike: spelled !== written, places }
}

export async function requireRead(
  toolbox: Toolbox,
  target: Target & { isFolder?: boolean },
  context: ToolContext,
): Promise<void> {
  await askToRead(toolbox, target, context)
  if (realPathOf(target.path) !== target.path) throw new Error('The path became a link meanwhile. Try again.')
}

async function askToRead(
  { permissions }: Toolbox,
  target: Target & { isFolder?: boolean },
  context: ToolContext,
): Promise<void> {
  const { path, places, isFolder } = target
  if ([places.scratch, ...places.activeSkills].some((folder) => isInside(path, folder))) return
  const question = (...notes: Phrase[]) => ({ title: phrase('tools.ask.read'), subject: path, notes })
  if (isInPrenticeHome(path, places)) {
    if (!isInside(path, realPathOf(context.agent.dir))) {
      throw new Error("That is Prentice's own data, which tools cannot read.")
    }
  } else if (isInside(path, '/proc')) {
    throw new Error('The file tools do not read /proc, which holds the secrets of running programs.')
  } else if (isCredential(path, places.credentials)) {
    return permissions.require({ question: question(phrase('tools.notes.credentials')) }, context)
  } else if (isInside(path, places.repository?.root ?? places.cwd)) {
    return
  }
  await permissions.require(ordinary('read', question(), target, isFolder ? path : dirname(path), context), context)
}

/** What the rules let a chat read unasked, as real paths. It is what `requireRead` would not ask about. */
export async function pathsReadableByRule({ deps, permissions }: Toolbox, context: ToolContext): Promise<string[]> {
  const places = placesOf(deps, context)
  return (await permissions.rulesInForce(context))
    .filter(({ kind }) => kind === 'read' || kind === 'write')
    .map(({ value }) => expandHome(value, places.userHome))
    .filter((path) => isAbsolute(path))
    .map((path) => resolve(path))
    .filter((path) => existsSync(path) && realPathOf(path) === path && !isCredential(path, places.credentials))
    .filter((path) => !isInPrenticeHome(path, places) || isInside(path, realPathOf(context.agent.dir)))
}

/** Throws for a path that no answer could open. */
export function refuseUnwritable({ path, places }: Target): void {
  if (!isInPrenticeHome(path, places)) return
  throw new Error(
    "File tools never write in Prentice's home. To change your persona, rules, memory or skills, select the update-agent skill.",
  )
}

export async function requireWrite(
  { permissions }: Toolbox,
  { patch, isNew, ...target }: Target & { patch: string; isNew: boolean },
  context: ToolContext,
): Promise<void> {
  const { path, name, places } = target
  const warning = warningFor(target, context)
  if (!warning && isInside(path, places.scratch)) return
  const isLocal = isInside(path, places.cwd)
  const question = {
    title: phrase(isNew ? 'tools.ask.create' : 'tools.ask.change'),
    subject: name,
    patch,
    notes: [...(isLocal ? [] : [phrase('tools.notes.outside')]), ...(warning ? [warning] : [])],
  }
  if (warning) return permissions.require({ question }, context)
  const request = ordinary('write', question, target, isLocal ? places.cwd : dirname(path), context)
  await permissions.require({ ...request, comesWithTrust: isLocal }, context)
}

/** Why a write must be asked about every time, if it must. */
function warningFor({ path, places }: Target, { agent }: ToolContext): Phrase | undefined {
  const isPrenticeItself =
    isInside(path, packageRoot) && ![places.cwd, places.scratch].some((own) => isInside(own, packageRoot))
  if (isPrenticeItself || runsUnasked(path, places.userHome)) return phrase('tools.notes.runsUnasked')
  if (isInside(path, places.scratch)) return undefined
  if (isCredential(path, places.credentials)) return phrase('tools.notes.credentials')
  if (isInside(path, places.cwd)) return undefined
  const skillRoots = [...places.activeSkills, ...agent.config.skills.folders.map((folder) => locate(folder, places))]
  return isInSkill(path, skillRoots) ? phrase('tools.notes.skill') : undefined
}

function ordinary(
  kind: 'read' | 'write',
  question: Omit<Question, 'choices'>,
  { path, places }: Target,
  folder: string,
  { allowedPaths }: ToolContext,
): PermissionRequest {
  // Permission for one file at the top of `~` or of the disk must not open all that lies below.
  const value = folder !== places.cwd && isInside(places.userHome, folder) ? path : folder
  const covers = phrase(`tools.covers.${kind}`, { path: contractHome(value, places.userHome) })
  const grant = { rule: { kind, value }, covers }
  const liesIn = (written: string): boolean => {
    // Links in a rule are not followed, or a command could redirect the rule by replacing its folder with one.
    const allowed = expandHome(written, places.userHome)
    return isAbsolute(allowed) && isInside(path, allowed)
  }
  const isCoveredBy = (rule: Rule): boolean => (rule.kind === kind || rule.kind === 'write') && liesIn(rule.value)
  const isInReach = !allowedPaths || [places.cwd, ...allowedPaths].some(liesIn)
  return { question, group: isInReach ? 'files' : undefined, isCoveredBy, chat: grant, always: grant }
}
