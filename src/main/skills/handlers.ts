import type { Handlers } from '../../shared/contract/method.ts'
import { skillMethods } from '../../shared/contract/skills.ts'
import type { SkillsDeps } from './deps.ts'
import { createManagementHandlers } from './install/handlers.ts'
import { completeName, listSkills, pageOfSkills, searchSkills } from './manage/listing.ts'
import { withView, withSkill } from './manage/lookup.ts'
import { usableCount } from './view/view.ts'
import { checkSkills } from './manage/check.ts'
import { explain } from './manage/explain.ts'
import { setSwitch } from './manage/switches.ts'

export const methods = skillMethods

export function createHandlers(deps: SkillsDeps): Handlers<typeof methods> {
  return {
    ...createManagementHandlers(deps),
    list: (where) => listSkills(deps, where),
    page: (request) => pageOfSkills(deps, request),
    search: (request) => searchSkills(deps, request),
    complete: (request) => completeName(deps, request),
    async get(ref) {
      const { detailOf } = await import('./manage/detail.ts')
      return withSkill(deps, ref, (skill, view) => detailOf(deps, view, skill))
    },
    check: (request) => checkSkills(deps, request),
    explain: (request) => explain(deps, request),
    setSwitch: (request) => setSwitch(deps, request),
    async refresh(where) {
      const views = await deps.skills.views()
      views.library.invalidate({ force: true })
      return { count: await withView(deps, where, 'verified', usableCount) }
    },
  }
}
