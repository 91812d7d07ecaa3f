import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Proposal } from '../../../shared/contract/agents.ts'
import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { SkillsDeps } from '../deps.ts'
import { dropSwitches } from './drop-switches.ts'
import type { AgentAndFolder } from '../manage/lookup.ts'
import { proposeAsOwner } from './propose.ts'
import { NEW_SKILLS_FOLDER, scaffold } from './scaffold.ts'

/** A skill for the agent waits for review. One for another folder is written at once. */
export async function createSkill(
  deps: SkillsDeps,
  skill: AgentAndFolder & {
    name: string
    description: string
    instructions?: string
    scope: 'agent' | 'user' | 'project'
  },
): Promise<{ path: string; proposal?: Proposal }> {
  const { agentId, name, scope } = skill
  const content = scaffold(skill)
  const agent = await deps.agents.current(agentId)
  const base = { agent: agent.dir, user: deps.userHome, project: skill.cwd ?? deps.cwd }[scope]
  if (!base) throw fail('invalid', 'skillInstall.noWorkingFolder')
  const path = join(base, scope === 'agent' ? 'skills' : NEW_SKILLS_FOLDER, name)
  if (existsSync(path)) throw fail('conflict', 'skillInstall.exists', { folder: path })
  if (scope === 'agent') {
    const intent = phrase('skillInstall.intent.create', { name })
    const changes = [{ path: `skills/${name}/SKILL.md`, content }, ...(await dropSwitches(agent, [`skills/${name}`]))]
    return { path, proposal: await proposeAsOwner(deps, agentId, intent, changes) }
  }
  await mkdir(path, { recursive: true })
  await writeFile(join(path, 'SKILL.md'), content, { flag: 'wx' })
  await deps.skills.catchUp()
  return { path }
}
