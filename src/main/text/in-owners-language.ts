import { type Phrase, say } from '../../shared/i18n/phrase.ts'
import { createTranslator, speak } from '../../shared/i18n/translator.ts'
import type { Core } from '../core/core.ts'

/** For text that is stored as it stands, such as a line of history. */
export async function inOwnersLanguage(core: Core, words: Phrase): Promise<string> {
  const translator = createTranslator()
  await speak(translator, core.language())
  return say(translator, words)
}
