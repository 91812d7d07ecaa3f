import type { SkillSummary } from '../../shared/contract/skills.ts'
import { translator } from '../lib/language.ts'

/** A built-in skill's own description is written for the model, in English. People get one in their language. */
export function descriptionOf({
  name,
  scope,
  description,
}: Pick<SkillSummary, 'name' | 'scope' | 'description'>): string {
  return scope === 'builtin' ? translator.t(`skills.builtIn.${name}`, { defaultValue: description }) : description
}
