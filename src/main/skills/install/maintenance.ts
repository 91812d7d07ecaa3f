import { stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { Proposal } from '../../../shared/contract/agents.ts'
import type { InstallOutcome } from '../../../shared/contract/skill-management.ts'
import { fail } from '../../../shared/errors.ts'
import { phrase, type Phrase } from '../../../shared/i18n/phrase.ts'
import { withConfig } from '../../agents/formats/config.ts'
import { CONFIG } from '../../agents/paths.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { SkillsDeps } from '../deps.ts'
import { findCandidates } from './candidates.ts'
import { dropSwitches } from './drop-switches.ts'
import { proposeInstall } from './installer.ts'
import { pluginFoldersIn } from './installed-plugins.ts'
import { planServers } from './plugin-servers.ts'
import type { SkillRef } from '../manage/lookup.ts'
import { ownFolder } from './locate.ts'
import { promptsAt } from './made-plugins.ts'
import type { Side } from './merge.ts'
import { originOf } from './origin.ts'
import { existingPath, openSource } from '../../sources/source.ts'
import { proposeAsOwner } from './propose.ts'

interface Unit {
  agent: AgentVersion
  name: string
  /** In the agent's repository. Missing for a skill that lives in `path`, outside it. */
  folder: string | undefined
  path: string
  isPlugin: boolean
}

/** What is updated and removed as one: a skill, or the plugin that it is part of. */
async function unitOf(deps: SkillsDeps, ref: SkillRef): Promise<Unit> {
  const agent = await deps.agents.current(ref.agentId)
  const plugins = await pluginFoldersIn(agent)
  const asPlugin = (folder: string): Unit => ({
    agent,
    name: posix.basename(folder),
    folder,
    path: join(agent.dir, folder),
    isPlugin: true,
  })
  const named = plugins.map(asPlugin).find(({ name, path }) => name === ref.skill.toLowerCase() || path === ref.skill)
  if (named) return named
  const skill = await deps.skills.find(ref)
  const folder = ownFolder(agent, skill)
  const plugin = plugins.find((candidate) => `${folder}/`.startsWith(`${candidate}/`))
  return plugin ? asPlugin(plugin) : { agent, name: skill.name, folder, path: skill.path, isPlugin: false }
}

async function ownSkill(deps: SkillsDeps, ref: SkillRef): Promise<Unit & { folder: string }> {
  const { folder, ...unit } = await unitOf(deps, ref)
  if (!folder) throw fail('invalid', 'skillInstall.notInstalled', { name: unit.name, folder: unit.path })
  return { ...unit, folder }
}

export async function sourceOf(deps: SkillsDeps, ref: SkillRef): Promise<string | undefined> {
  const { agent, folder } = await unitOf(deps, ref)
  return folder && (await originOf(agent, folder))?.source
}

export async function proposeUpdate(
  deps: SkillsDeps,
  ref: SkillRef,
  prefer: Side | undefined,
): Promise<InstallOutcome> {
  const { agent, name, folder, isPlugin } = await ownSkill(deps, ref)
  const origin = await originOf(agent, folder)
  if (!origin) throw fail('invalid', 'skillInstall.noOrigin', { name })
  const source = await openSource(deps, origin.source, undefined)
  const prompts = await promptsAt(source, origin.path)
  const candidates = prompts ? [prompts] : (await findCandidates(source)).candidates
  // A repository may move a skill, and the top folder of a zip often carries a version number.
  const namesakes = candidates.filter(
    (candidate) => candidate.name === posix.basename(folder) && Boolean(candidate.plugin) === isPlugin,
  )
  const candidate = candidates.find(({ path }) => path === origin.path) ?? (namesakes.length === 1 && namesakes[0])
  if (!candidate) throw fail('not-found', 'skillInstall.notInSource', { source: source.address, name })
  const targets = [{ ...candidate, folder, renamedTo: origin.renamed_to, installed: true }]
  return proposeInstall(deps, { agent, source, targets }, { proposedBy: 'owner', prefer })
}

export async function proposeUninstall(deps: SkillsDeps, ref: SkillRef): Promise<Proposal> {
  const { agent, name, folder, isPlugin } = await ownSkill(deps, ref)
  const deletions = (await agent.list(folder)).map((path) => ({ path, delete: true as const }))
  if (deletions.length === 0) throw fail('invalid', 'skillInstall.notAdopted', { name })
  const intent = phrase(`${isPlugin ? 'plugins' : 'skillInstall'}.intent.uninstall`, { name })
  const servers = isPlugin ? await planServers(agent, deps.secrets) : undefined
  servers?.set(folder, {})
  const changes = [
    ...deletions,
    ...(await dropSwitches(agent, [folder], { names: [name] })),
    ...(servers?.changes() ?? []),
  ]
  return proposeAsOwner(deps, agent.id, intent, changes)
}

export async function proposeAttach(deps: SkillsDeps, agentId: string, given: string): Promise<Proposal> {
  const agent = await deps.agents.current(agentId)
  const folder = await existingPath(deps, given, undefined)
  const { folders } = agent.config.skills
  if (!(await stat(folder)).isDirectory()) throw fail('not-found', 'common.errors.noSuchFolder', { folder })
  if (folders.includes(folder)) throw fail('conflict', 'skillInstall.attachedAlready', { folder })
  return proposeFolders(deps, agent, [...folders, folder], phrase('skillInstall.intent.attach', { folder }))
}

export async function proposeDetach(deps: SkillsDeps, agentId: string, folder: string): Promise<Proposal> {
  const agent = await deps.agents.current(agentId)
  const real = await existingPath(deps, folder, undefined).catch(() => folder)
  const { folders } = agent.config.skills
  const rest = folders.filter((attached) => attached !== folder && attached !== real)
  if (rest.length === folders.length) throw fail('not-found', 'skillInstall.notAttached', { folder })
  return proposeFolders(deps, agent, rest, phrase('skillInstall.intent.detach', { folder }))
}

async function proposeFolders(
  deps: SkillsDeps,
  agent: AgentVersion,
  folders: string[],
  intent: Phrase,
): Promise<Proposal> {
  const content = withConfig(await agent.read(CONFIG), { skills: { ...agent.config.skills, folders } })
  return proposeAsOwner(deps, agent.id, intent, [{ path: CONFIG, content }])
}
