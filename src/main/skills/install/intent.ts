import { type PhraseKey, type PhraseValues, phrase, say } from '../../../shared/i18n/phrase.ts'
import { createTranslator, speak } from '../../../shared/i18n/translator.ts'
import type { Core } from '../../core/core.ts'

/** A proposal's intent becomes its line in the history, so it is written once, in the owner's language. */
export async function intentOf(core: Core, key: PhraseKey, values: PhraseValues): Promise<string> {
  const translator = createTranslator()
  await speak(translator, core.language())
  return say(translator, phrase(key, values))
}
