import { type PhraseKey, type PhraseValues, phrase } from '../../../shared/i18n/phrase.ts'
import type { Core } from '../../core/core.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'

/** A proposal's intent becomes its line in the history, so it is written once, in the owner's language. */
export function intentOf(core: Core, key: PhraseKey, values: PhraseValues): Promise<string> {
  return inOwnersLanguage(core, phrase(key, values))
}
