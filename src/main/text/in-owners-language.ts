import type { i18n } from 'i18next'
import { type Phrase, say } from '../../shared/i18n/phrase.ts'
import { createTranslator, speak } from '../../shared/i18n/translator.ts'
import type { Core } from '../core/core.ts'

export async function ownersTranslator(core: Core): Promise<i18n> {
  const translator = createTranslator()
  await speak(translator, core.language())
  return translator
}

/** For text that is stored as it stands, such as a line of history. */
export async function inOwnersLanguage(core: Core, words: Phrase): Promise<string> {
  return say(await ownersTranslator(core), words)
}
