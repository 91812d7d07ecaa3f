import { resolve } from 'node:path'
import type { SkillSummary } from '../../../shared/contract/skills.ts'
import type { SkillsDeps } from '../deps.ts'
import { searchOffered } from '../prompt/finding.ts'
import { notFound } from '../prompt/refusals.ts'
import { keyOf } from '../view/names.ts'
import { type Skill, skillsCalled, type View } from '../view/view.ts'
import type { Freshness, Views } from '../view/views.ts'
import { summaryOf } from './summaries.ts'

const NEAREST = 3

export interface AgentAndFolder {
  agentId: string
  cwd?: string
}

export interface SkillRef extends AgentAndFolder {
  /** A name or a folder. */
  skill: string
}

/** Runs `work` on the view of the agent's current version. */
export async function withView<Result>(
  deps: SkillsDeps,
  { agentId, cwd }: AgentAndFolder,
  freshness: Freshness,
  work: (view: View, views: Views) => Result | Promise<Result>,
): Promise<Result> {
  const views = await deps.skills.views()
  const agent = await deps.agents.current(agentId)
  const from = { agent, cwd: cwd === undefined ? deps.cwd : resolve(deps.cwd ?? '', cwd) }
  return views.withView(from, freshness, (view) => work(view, views))
}

export function skillIn(view: View, nameOrFolder: string): Skill | undefined {
  const [skill, another] = skillsCalled(view, keyOf(nameOrFolder.normalize()))
  return (another ? undefined : skill) ?? view.byFolder.get(nameOrFolder)
}

/** Runs `work` on one skill. A folder identifies it at once, whereas a name must wait until every file is indexed. */
export async function withSkill<Result>(
  deps: SkillsDeps,
  ref: SkillRef,
  work: (skill: Skill, view: View) => Promise<Result>,
): Promise<Result> {
  await deps.skills.catchUp()
  const isKnownFolder = await withView(deps, ref, 'recent', (view) => view.byFolder.has(ref.skill))
  const [skill, view] = await withView(deps, ref, isKnownFolder ? 'cached' : 'verified', async (seen, views) => {
    const found = skillIn(seen, ref.skill)
    if (!found) throw notFound(seen, ref.skill, searchOffered(views, seen, ref.skill, NEAREST))
    return [found, seen] as const
  })
  return work(skill, view)
}

export function findSummary(deps: SkillsDeps, ref: SkillRef): Promise<SkillSummary> {
  return withSkill(deps, ref, (skill, view) => summaryOf(deps, view, skill))
}
