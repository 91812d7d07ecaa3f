import { type PhraseKey, type PhraseValues, phrase } from '../../../shared/i18n/phrase.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import type { SkillsDeps } from '../deps.ts'

/** A proposal's intent becomes its line in the history, so it is written once, in the owner's language. */
export function intentOf(deps: SkillsDeps, key: PhraseKey, values: PhraseValues): Promise<string> {
  return inOwnersLanguage(deps, phrase(key, values))
}
