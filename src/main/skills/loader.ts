import type { Api } from '../../shared/contract/index.ts'
import type { SkillSummary } from '../../shared/contract/skills.ts'
import { fail } from '../../shared/errors.ts'

/** `app.skills`: the skills that the app's agent sees from its working folder. */
export interface SkillLoader {
  /** Reads every skill, whatever its status. */
  loadAll(): Promise<SkillSummary[]>
  /** The same, after looking at every file again. */
  refresh(): Promise<SkillSummary[]>
  /** The skill that holds a name, as of the last `loadAll` or `refresh`. */
  getSkill(name: string): SkillSummary | undefined
  /** The skills that are ready, as of the last `loadAll` or `refresh`. */
  getAvailableSkills(): SkillSummary[]
}

export function createSkillLoader(api: Api, agentId: string | undefined): SkillLoader {
  let last: { skills: SkillSummary[]; byName: Map<string, SkillSummary[]> } | undefined

  function loaded(): NonNullable<typeof last> {
    if (!last) throw fail('conflict', 'skillProblems.errors.notLoaded')
    return last
  }

  async function loadAll(): Promise<SkillSummary[]> {
    const skills = await api.skills.list({ agentId })
    last = { skills, byName: Map.groupBy(skills, ({ name }) => name.toLowerCase()) }
    return skills
  }

  return {
    loadAll,
    refresh: () => api.skills.refresh({ agentId }).then(loadAll),
    getSkill: (name) => loaded().byName.get(name.toLowerCase())?.[0],
    getAvailableSkills: () => loaded().skills.filter(({ status }) => status === 'ready'),
  }
}
