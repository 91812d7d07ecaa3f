import type { Core } from '../core/core.ts'
import { lazy } from '../base/lazy.ts'
import { createCodeSkills } from './code/index.ts'
import type { Skills } from './service.ts'

export function createSkills(core: Core): Skills {
  const views = lazy(async () => (await import('./view/views.ts')).createViews(core))
  const sets = lazy(async () => (await import('./prompt/skill-set.ts')).createSkillSets(core, await views()))
  return {
    views,
    code: createCodeSkills(core),
    visibleTo: async (agent, cwd) => (await sets())(agent, cwd),
    catchUp: async () => (await views()).doubt(),
    find: async (ref) => (await import('./manage/lookup.ts')).findSummary(core, ref),
  }
}
