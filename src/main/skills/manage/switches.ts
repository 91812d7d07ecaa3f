import type { SkillSummary } from '../../../shared/contract/skills.ts'
import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { parseConfig, withConfig } from '../../agents/formats/config.ts'
import { CONFIG } from '../../agents/paths.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import type { SkillsDeps } from '../deps.ts'
import { fileOf } from '../library/entry.ts'
import { keyOf } from '../view/names.ts'
import { isOn } from '../view/switches.ts'
import { findSummary, type SkillRef, withSkill } from './lookup.ts'

const LISTS = {
  enabled: 'disabled',
  pinned: 'pinned',
  preloaded: 'preloaded',
  modelInvocable: 'model_invocable',
} as const

export async function setSwitch(
  deps: SkillsDeps,
  request: SkillRef & { switch: keyof typeof LISTS; on: boolean },
): Promise<SkillSummary> {
  const { agentId, on } = request
  const list = LISTS[request.switch]
  const isListed = list === 'disabled' ? !on : on
  const folder = await withSkill(deps, request, async (skill, view) => {
    const { name, id, entry, shadowedBy } = skill
    // The skill that shadows it may have the same id, and the switch would act on that.
    if (shadowedBy) throw fail('conflict', 'skillProblems.errors.shadowed', { name, folder: shadowedBy })
    if (list === 'disabled' && on && entry.facts.disabled) {
      throw fail('conflict', 'skillProblems.errors.disabledInFile', { name, file: fileOf(entry) })
    }
    if (isOn(view.switches[list], skill) === isListed) return entry.folder
    await deps.agents.commitSwitch(agentId, {
      intent: await inOwnersLanguage(
        deps,
        phrase(`skillProblems.intents.${request.switch}${on ? 'On' : 'Off'}`, { name }),
      ),
      path: CONFIG,
      rewrite(text) {
        const { skills } = parseConfig(text, agentId)
        const others = skills[list].filter((other) => ![id, name].map(keyOf).includes(keyOf(other)))
        return withConfig(text, { skills: { ...skills, [list]: isListed ? [...others, id] : others } })
      },
    })
    return entry.folder
  })
  return findSummary(deps, { ...request, skill: folder })
}
