import {
  SKILL_SCOPES,
  SKILL_STATUSES,
  type SkillPage,
  type SkillScope,
  type SkillStatus,
  type SkillSummary,
} from '../../../shared/contract/skills.ts'
import type { SkillsDeps } from '../deps.ts'
import { search } from '../search/rank.ts'
import { compareText, keyOf } from '../view/names.ts'
import { perView, type Skill, type View } from '../view/view.ts'
import { type AgentAndFolder, withView } from './lookup.ts'
import { allFindingsOf, findingsOf, summariesOf } from './summaries.ts'

const MAX_MATCHES = 500

interface PageRequest extends AgentAndFolder {
  query: string
  scope?: SkillScope
  status?: SkillStatus
  withProblems: boolean
  offset: number
  limit: number
}

/** Every skill, by name. */
export const rowsOf: (view: View) => Skill[] = perView((view) =>
  view.skills
    .map((skill) => ({ skill, key: keyOf(skill.name) }))
    .sort(
      (one, other) =>
        compareText(one.key, other.key) ||
        Number(one.skill.status === 'shadowed') - Number(other.skill.status === 'shadowed') ||
        compareText(one.skill.entry.folder, other.skill.entry.folder),
    )
    .map(({ skill }) => skill),
)

const countsOf = perView((view) => {
  const tally = <Key extends string>(keys: readonly Key[], field: 'scope' | 'status'): Record<Key, number> => {
    const groups = Map.groupBy(rowsOf(view), (skill): string => skill[field])
    return Object.fromEntries(keys.map((key) => [key, groups.get(key)?.length ?? 0])) as Record<Key, number>
  }
  return { all: rowsOf(view).length, scope: tally(SKILL_SCOPES, 'scope'), status: tally(SKILL_STATUSES, 'status') }
})

const problemCacheOf = perView((view) => ({
  withCode: view.skills.filter(({ entry }) => entry.hasCode),
  faulty: undefined as Set<Skill> | undefined,
}))

async function faultyIn(deps: SkillsDeps, view: View): Promise<Set<Skill>> {
  const cache = problemCacheOf(view)
  const registry = await deps.skills.appTools()
  cache.faulty ??= new Set(rowsOf(view).filter((skill) => findingsOf(deps, view, skill, registry, []).length > 0))
  // Trust comes and goes without a change to the view.
  for (const skill of cache.withCode) {
    if ((await allFindingsOf(deps, view, skill)).length > 0) cache.faulty.add(skill)
    else cache.faulty.delete(skill)
  }
  return cache.faulty
}

/** Skills whose name holds the text: those that start with it first. */
function named(skills: Skill[], text: string): Skill[] {
  const key = keyOf(text.trim())
  const holding = skills.filter(({ name }) => keyOf(name).includes(key))
  return [...new Set([...holding.filter(({ name }) => keyOf(name).startsWith(key)), ...holding])]
}

export async function listSkills(deps: SkillsDeps, where: AgentAndFolder): Promise<SkillSummary[]> {
  await deps.skills.catchUp()
  return withView(deps, where, 'verified', (view) => summariesOf(deps, view, rowsOf(view)))
}

export function pageOfSkills(deps: SkillsDeps, request: PageRequest): Promise<SkillPage> {
  const { query, scope, status, withProblems, offset, limit } = request
  return withView(deps, request, 'recent', async (view, { library }) => {
    const faulty = await faultyIn(deps, view)
    const accepts = (skill: Skill): boolean =>
      (!scope || skill.scope === scope) && (!status || skill.status === status) && (!withProblems || faulty.has(skill))
    let rows = rowsOf(view).filter(accepts)
    let isCapped = false
    if (query.trim()) {
      const matches = search(library.cache, view, query, { limit: MAX_MATCHES + 1, accepts })
      isCapped = matches.length > MAX_MATCHES
      rows = [...new Set([...named(rows, query), ...matches.slice(0, MAX_MATCHES)])]
    }
    return {
      skills: await summariesOf(deps, view, rows.slice(offset, offset + limit)),
      total: rows.length,
      isCapped,
      counts: { ...countsOf(view), withProblems: faulty.size },
      complete: view.isComplete,
    }
  })
}

export function searchSkills(
  deps: SkillsDeps,
  request: AgentAndFolder & { query: string; limit: number },
): Promise<SkillSummary[]> {
  return withView(deps, request, 'verified', (view, { library }) => {
    const accepts = ({ status }: Skill): boolean => status === 'ready'
    return summariesOf(deps, view, search(library.cache, view, request.query, { limit: request.limit, accepts }))
  })
}

export function completeName(
  deps: SkillsDeps,
  request: AgentAndFolder & { text: string; limit: number },
): Promise<SkillSummary[]> {
  return withView(deps, request, 'cached', (view) => {
    const startable = rowsOf(view).filter(({ status, entry }) => status === 'ready' && !entry.facts.modelOnly)
    return summariesOf(deps, view, named(startable, request.text).slice(0, request.limit))
  })
}
