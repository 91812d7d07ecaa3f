import { isAbsolute, join, relative, sep } from 'node:path'
import { fail } from '../../../shared/errors.ts'
import type { AgentVersion } from '../../agents/service.ts'
import type { Core } from '../../core/core.ts'

export interface Place {
  agentId: string
  cwd?: string
}

export interface SkillRef extends Place {
  /** A name, or a folder. */
  skill: string
}

export interface Located {
  name: string
  path: string
  scope: string
  status: string
  problems: unknown[]
}

export function listSkills(core: Core, { agentId, cwd }: Place): Promise<Located[]> {
  return (core.apiFor({ role: 'owner', via: 'library' }).skills as { list(place: Place): Promise<Located[]> }).list({
    agentId,
    cwd,
  })
}

/** Only a skill that the agent can see is found, so that no caller can point at any other folder. */
export async function locate(core: Core, ref: SkillRef): Promise<Located> {
  const matches = (await listSkills(core, ref)).filter(({ name, path }) => ref.skill === name || ref.skill === path)
  const found = matches.find(({ status }) => status !== 'shadowed') ?? matches[0]
  if (!found) throw fail('not-found', 'skillInstall.noSuchSkill', { name: ref.skill })
  return found
}

/** `path` as seen from `folder`, with `/`, if it is inside. */
export function within(folder: string, path: string): string | undefined {
  const inner = relative(folder, path)
  return isAbsolute(inner) || inner.split(sep)[0] === '..' ? undefined : inner.replaceAll(sep, '/')
}

/** A skill's folder as a path of the agent's repository, if it is one of the agent's own. */
export function ownFolder(agent: AgentVersion, { path }: Located): string | undefined {
  const inner = within(join(agent.dir, 'skills'), path)
  return inner ? `skills/${inner}` : undefined
}
