import type { i18n } from 'i18next'
import { type Phrase, say } from '../../shared/i18n/phrase.ts'
import { createTranslator, type Language, speak } from '../../shared/i18n/translator.ts'

interface Owner {
  language(): Language
}

export async function ownersTranslator(owner: Owner): Promise<i18n> {
  const translator = createTranslator()
  await speak(translator, owner.language())
  return translator
}

/** For text that is stored as it stands, such as a line of history. */
export async function inOwnersLanguage(owner: Owner, words: Phrase): Promise<string> {
  return say(await ownersTranslator(owner), words)
}
