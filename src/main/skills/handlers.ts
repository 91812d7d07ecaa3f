import type { Handlers } from '../../shared/contract/method.ts'
import { skillMethods } from '../../shared/contract/skills.ts'
import type { Core } from '../core/core.ts'
import { createManagementHandlers } from './install/handlers.ts'
import { completeName, listSkills, pageOfSkills, searchSkills } from './manage/listing.ts'
import { lookAs, withSkill } from './manage/lookup.ts'
import { usableCount } from './view/view.ts'

export const methods = skillMethods

export function createHandlers(core: Core): Handlers<typeof methods> {
  return {
    ...createManagementHandlers(core),
    list: (asker) => listSkills(core, asker),
    page: (request) => pageOfSkills(core, request),
    search: (request) => searchSkills(core, request),
    complete: (request) => completeName(core, request),
    async get(ref) {
      const { detailOf } = await import('./manage/detail.ts')
      return withSkill(core, ref, (skill, view) => detailOf(core, view, skill))
    },
    check: async (request) => (await import('./manage/check.ts')).checkSkills(core, request),
    explain: async (request) => (await import('./manage/explain.ts')).explain(core, request),
    setSwitch: async (request) => (await import('./manage/switches.ts')).setSwitch(core, request),
    async refresh(asker) {
      const views = await core.skills.views()
      views.doubt({ evenIfWatched: true })
      return { count: await lookAs(core, asker, 'exact', usableCount) }
    },
  }
}
