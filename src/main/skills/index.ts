import { lazy } from '../base/lazy.ts'
import { createCodeSkills } from './code/index.ts'
import type { SkillsDeps } from './deps.ts'
import type { Skills } from './service.ts'

export function createSkills(deps: SkillsDeps): Skills {
  const views = lazy(async () => (await import('./view/views.ts')).createViews(deps))
  const sets = lazy(async () => (await import('./prompt/skill-set.ts')).createSkillSets(deps, await views()))
  return {
    views,
    code: createCodeSkills(deps),
    visibleTo: async (agent, cwd) => (await sets())(agent, cwd),
    catchUp: async () => (await views()).library.invalidate(),
    find: async (ref) => (await import('./manage/lookup.ts')).findSummary(deps, ref),
  }
}
