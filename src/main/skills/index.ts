import { lazy } from '../base/lazy.ts'
import { createCodeSkills } from './code/index.ts'
import type { SkillsDeps } from './deps.ts'
import { registryOf } from './prompt/tool-names.ts'
import type { Skills } from './service.ts'

export function createSkills(deps: SkillsDeps): Skills {
  const views = lazy(async () => (await import('./view/views.ts')).createViews(deps))
  const sets = lazy(async () => (await import('./prompt/skill-set.ts')).createSkillSets(deps, await views()))
  const code = createCodeSkills(deps)
  return {
    views,
    appTools: lazy(async () => registryOf(deps, { ...(await deps.appTools()), ...(await code.builtInTools()) })),
    code,
    visibleTo: async (agent, cwd, substitutes) => (await sets())({ agent, cwd, substitutes }),
    catchUp: async () => (await views()).library.invalidate(),
    find: async (ref) => (await import('./manage/lookup.ts')).findSummary(deps, ref),
  }
}
