import { dirname, isAbsolute } from 'node:path'
import type { Question, Rule } from '../../../shared/contract/tools.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { expandHome, isInside, realPathOf, shownPath } from '../paths.ts'
import type { ToolContext } from '../service.ts'
import type { Toolbox } from '../toolbox.ts'
import type { PermissionRequest } from './permissions.ts'
import { isCredential, isInPrenticeHome, isInSkill, locate, type Places, runsUnasked } from './places.ts'

export interface Target {
  /** The real path. */
  path: string
  places: Places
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
  { path, places, isFolder }: Target & { isFolder?: boolean },
  context: ToolContext,
): Promise<void> {
  if ([places.scratch, ...places.activeSkills].some((folder) => isInside(path, folder))) return
  const question = { title: phrase('tools.ask.read'), subject: path, notes: [] }
  if (isInPrenticeHome(path, places)) {
    if (!isInside(path, realPathOf(context.agent.dir))) {
      throw new Error("That is Prentice's own data, which tools cannot read.")
    }
  } else if (path.startsWith('/proc/')) {
    throw new Error('The file tools do not read /proc, which holds the secrets of running programs.')
  } else if (isCredential(path, places.userHome)) {
    return permissions.require({ question: { ...question, notes: [phrase('tools.notes.credentials')] } }, context)
  } else if (isInside(path, places.cwd)) {
    return
  }
  await permissions.require(ordinary('read', question, { path, places }, isFolder ? path : dirname(path)), context)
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
  { path, places, patch, isNew }: Target & { patch: string; isNew: boolean },
  context: ToolContext,
): Promise<void> {
  const warning = warningFor({ path, places }, context)
  if (!warning && isInside(path, places.scratch)) return
  const isLocal = isInside(path, places.cwd)
  const question = {
    title: phrase(isNew ? 'tools.ask.create' : 'tools.ask.change'),
    subject: shownPath(path, places.cwd),
    patch,
    notes: [...(isLocal ? [] : [phrase('tools.notes.outside')]), ...(warning ? [warning] : [])],
  }
  if (warning) return permissions.require({ question }, context)
  const request = ordinary('write', question, { path, places }, isLocal ? places.cwd : dirname(path))
  await permissions.require({ ...request, comesWithTrust: isLocal }, context)
}

/** Why a write must be asked about every time, if it must. */
function warningFor({ path, places }: Target, { agent }: ToolContext): Phrase | undefined {
  if (runsUnasked(path, places.userHome)) return phrase('tools.notes.runsUnasked')
  if (isInside(path, places.scratch)) return undefined
  if (isCredential(path, places.userHome)) return phrase('tools.notes.credentials')
  if (isInside(path, places.cwd)) return undefined
  const skillRoots = [...places.activeSkills, ...agent.config.skills.folders.map((folder) => locate(folder, places))]
  return isInSkill(path, skillRoots) ? phrase('tools.notes.skill') : undefined
}

function ordinary(
  kind: 'read' | 'write',
  question: Omit<Question, 'choices'>,
  { path, places }: Target,
  folder: string,
): PermissionRequest {
  // Leave for one file at the top of `~` or of the disk must not open all that lies below.
  const value = folder !== places.cwd && isInside(places.userHome, folder) ? path : folder
  const grant = { rule: { kind, value }, covers: phrase(`tools.covers.${kind}`, { path: value }) }
  const isCoveredBy = (rule: Rule): boolean => {
    // Links in a rule are not followed, or a command could redirect the rule by replacing its folder with one.
    const allowed = expandHome(rule.value, places.userHome)
    return (rule.kind === kind || rule.kind === 'write') && isAbsolute(allowed) && isInside(path, allowed)
  }
  return { question, group: 'files', isCoveredBy, chat: grant, always: grant }
}
