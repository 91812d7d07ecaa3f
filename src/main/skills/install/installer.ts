import { posix } from 'node:path'
import type { FoundSkill, InstallOutcome, SkillWarning } from '../../../shared/contract/skill-management.ts'
import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { unusedName } from '../../text/unused-name.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { ChangeRequest } from '../../agents/service.ts'
import { decodeLossy } from '../../text/decode.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import type { SkillsDeps } from '../deps.ts'
import type { Candidate } from './candidates.ts'
import { dropSwitches } from './drop-switches.ts'
import { type Content, planMerge, type Side } from './merge.ts'
import { isScript, isSkillFile } from '../../sources/names.ts'
import { type Origin, originsIn } from './origin.ts'
import { pluginFoldersIn, pluginSummaryOf } from './installed-plugins.ts'
import { packageWarnings } from './packages.ts'
import { planServers, type ServerPlan } from './plugin-servers.ts'
import type { Source } from '../../sources/source.ts'
import { warningsIn } from '../../sources/warnings.ts'

const MAX_FILES = 10_000
const MAX_MEGABYTES = 50

export type Proposer = Pick<ChangeRequest, 'proposedBy' | 'chatId' | 'messageId'>

/** A skill of a source, and its place in one agent. */
export interface Target extends Candidate {
  folder: string
  renamedTo?: string
  installed: boolean
  /** The source of the installed one, if that is another. */
  replaces?: string
}

export interface InstallOptions extends Proposer {
  prefer?: Side
  /** False leaves a plugin's instructions for the start of a chat to be started by hand. */
  opening?: boolean
}

/**
 * Gives each skill the folder that it was installed in before, or else one that nothing uses. A new version of a zip
 * has a new name, so unless both are to be kept, a skill in a zip stands for the installed one of its name.
 */
export async function targetsIn(
  agent: AgentVersion,
  source: Source,
  candidates: Candidate[],
  keepBoth = false,
): Promise<Target[]> {
  return placeIn(await skillFoldersOf(agent), source, candidates, keepBoth)
}

export interface SkillFolders {
  /** Grows with each skill that is given a place. */
  taken: Set<string | undefined>
  origins: Map<string, Origin>
  plugins: Set<string>
}

export async function skillFoldersOf(agent: AgentVersion): Promise<SkillFolders> {
  const taken = new Set((await agent.list('skills')).map((path) => path.split('/')[1]?.toLowerCase()))
  return { taken, origins: await originsIn(agent), plugins: new Set(await pluginFoldersIn(agent)) }
}

/** As `targetsIn`, for one of several sources that go into one change. */
export function placeIn(
  { taken, origins, plugins }: SkillFolders,
  source: Source,
  candidates: Candidate[],
  keepBoth = false,
): Target[] {
  const fromHere = new Map(
    [...origins]
      .filter(([, origin]) => sameSource(origin.source, source.address))
      .map(([folder, { path }]) => [path, folder]),
  )
  const claimed = new Set(candidates.map(({ path }) => fromHere.get(path)))
  function namesake({ name, plugin }: Candidate): string | undefined {
    const folder = `skills/${name}`
    const isFree = origins.has(folder) && !claimed.has(folder) && plugins.has(folder) === (plugin !== undefined)
    if (source.kind !== 'zip' || keepBoth || !isFree) return undefined
    claimed.add(folder)
    return folder
  }
  return candidates.map((candidate) => {
    // A plugin that is one skill may have been installed as that skill.
    const before = fromHere.get(candidate.path) ?? (candidate.plugin && fromHere.get(candidate.plugin.folder))
    const folder = before ?? namesake(candidate)
    if (folder) {
      const origin = origins.get(folder)
      const replaces = origin && !sameSource(origin.source, source.address) ? origin.source : undefined
      return { ...candidate, folder, renamedTo: origin?.renamed_to, installed: true, replaces }
    }
    const name = unusedName(candidate.name, (one) => taken.has(one), candidate.name.slice(0, 58).replace(/-?$/, '-'))
    taken.add(name)
    const renamedTo = name === candidate.name ? undefined : name
    return { ...candidate, folder: `skills/${name}`, renamedTo, installed: false }
  })
}

/** A marketplace that moves its pin to a later commit still lists the same source. */
function sameSource(one: string, other: string): boolean {
  const plain = (address: string): string =>
    address
      .replace(/#[\da-f]{40}$/, '')
      .replace(/\/tree\/[\da-f]{40}\//, '/tree/HEAD/')
      .replace(/^(https?:[^#]*)\.git(#|$)/, '$1$2')
  return plain(one) === plain(other)
}

export function summaryOf(target: Target): FoundSkill {
  const { path, name, description, folder, installed, replaces, files, plugin, partOf } = target
  const kept = files.filter(({ link }) => !link)
  const installAs = posix.basename(folder)
  const bytes = kept.reduce((sum, file) => sum + file.bytes, 0)
  return {
    path,
    name,
    description,
    installAs,
    installed,
    replaces,
    partOf,
    plugin: plugin && pluginSummaryOf(plugin),
    hasScripts: kept.some(isScript),
    files: kept.length,
    bytes,
  }
}

export function refuseTooLarge(targets: Target[]): void {
  const files = targets.flatMap((target) => target.files)
  if (files.length > MAX_FILES || files.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_MEGABYTES * 2 ** 20) {
    throw fail('invalid', 'skillInstall.tooLarge', { files: MAX_FILES, megabytes: MAX_MEGABYTES })
  }
}

/** A skill's files as they would be installed, and what to look at in them. */
export async function contentOf(target: Target): Promise<{ files: Map<string, Content>; warnings: SkillWarning[] }> {
  const files = new Map<string, Content>()
  const warnings: SkillWarning[] = []
  for (const { path, link, executable, read } of target.files) {
    if (link) {
      warnings.push({ kind: 'left-out', file: path, message: phrase('skillInstall.warnings.link') })
      continue
    }
    const original = await read()
    const bytes = target.renamedTo && isSkillFile(path) ? withName(original, target.renamedTo) : original
    files.set(path, { bytes, executable })
    warnings.push(...warningsIn(path, decodeLossy(bytes)))
  }
  return { files, warnings: [...warnings, ...packageWarnings(files)] }
}

/**
 * Rewrites `name` in a `SKILL.md`, so that a skill installed under another name does not take the name of an existing
 * one.
 */
function withName(skillFile: Uint8Array, name: string): Uint8Array {
  const rename = (frontmatter: string): string =>
    frontmatter.replace(/^["']?name["']?[ \t]*:.*(\r?\n[ \t]+.*)*/im, `name: ${name}`)
  return Buffer.from((decodeLossy(skillFile) ?? '').replace(/^\s*---[^]*?\n---/, rename))
}

interface Installation {
  agent: AgentVersion
  source: Source
  targets: Target[]
}

/** The changes that install these skills, or update those installed already. There are none while any conflict. */
export async function planInstall(
  deps: Pick<SkillsDeps, 'secrets'> & { agents: Pick<SkillsDeps['agents'], 'gate'> },
  { agent, source, targets }: Installation,
  { prefer, opening = true }: Pick<InstallOptions, 'prefer' | 'opening'>,
): Promise<{ outcome: InstallOutcome; changes: ChangeRequest['changes']; changed: Target[] }> {
  const chosen = new Set(targets.map(({ path }) => path))
  const outermost = targets.filter(
    ({ path, plugin }) => plugin || !ancestorsOf(path).some((ancestor) => chosen.has(ancestor)),
  )
  refuseTooLarge(outermost)
  for (const { name, plugin } of outermost) {
    const cause = plugin && pluginSummaryOf(plugin).whyNot
    if (cause) throw fail('invalid', 'plugins.errors.unusable', { name, cause })
  }
  let serverPlan: ServerPlan | undefined
  const outcome: InstallOutcome = { conflicts: [], warnings: [] }
  const changes: ChangeRequest['changes'] = []
  const changed: Target[] = []
  const { objects } = deps.agents.gate.repository(agent.id)
  for (const target of outermost) {
    const { files, warnings } = await contentOf(target)
    const servers =
      target.plugin && (serverPlan ??= await planServers(agent, deps.secrets)).set(target.folder, target.plugin.servers)
    const origin = { source: source.address, path: target.path, renamed_to: target.renamedTo, servers }
    const plan = await planMerge({ agent, objects }, target.folder, { files, origin }, prefer)
    outcome.conflicts.push(...plan.conflicts)
    if (plan.changes.length === 0) continue
    outcome.warnings.push(...warnings.map((warning) => ({ ...warning, file: `${target.folder}/${warning.file}` })))
    changes.push(...plan.changes)
    changed.push(target)
  }
  if (changed.length === 0 || outcome.conflicts.length > 0) return { outcome, changes: [], changed: [] }
  // A skill that was deleted file by file has left its switches behind.
  const added = changed.filter(({ installed }) => !installed)
  const preloaded = added.flatMap(({ folder, plugin }) =>
    opening && plugin?.openingFolder ? `${folder}/${plugin.openingFolder}` : [],
  )
  const folders = added.map(({ folder }) => folder)
  changes.push(...(await dropSwitches(agent, folders, { preloaded })), ...(serverPlan?.changes() ?? []))
  return { outcome, changes, changed }
}

export async function proposeInstall(
  deps: SkillsDeps,
  installation: Installation,
  { prefer, opening, ...proposer }: InstallOptions,
): Promise<InstallOutcome> {
  const { agent, source } = installation
  const { outcome, changes, changed } = await planInstall(deps, installation, { prefer, opening })
  const [first] = changed
  if (!first) return outcome
  const verb = changed.every(({ installed }) => installed) ? 'update' : 'install'
  const values = { count: changed.length, name: posix.basename(first.folder), source: source.address }
  const kind = changed.every(({ plugin }) => plugin) ? 'plugins' : 'skillInstall'
  const intent = await inOwnersLanguage(
    deps,
    phrase(`${kind}.intent.${verb}${changed.length > 1 ? 'Many' : ''}`, values),
  )
  return { ...outcome, proposal: await deps.agents.propose({ agentId: agent.id, intent, changes, ...proposer }) }
}

/** Leaves out the skills that come with a chosen plugin anyway. */
export function withoutRepeats<Chosen extends Candidate>(chosen: Chosen[]): Chosen[] {
  const paths = new Set(chosen.map(({ path }) => path))
  return [...new Set(chosen)].filter(({ partOf }) => partOf === undefined || !paths.has(partOf))
}

function ancestorsOf(path: string): string[] {
  return path ? path.split('/').map((_, depth, names) => names.slice(0, depth).join('/')) : []
}
