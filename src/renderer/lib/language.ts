import { useTranslation } from 'react-i18next'
import { type Phrase, say } from '../../shared/i18n/phrase.ts'
import { createTranslator, type Language, speak } from '../../shared/i18n/translator.ts'
import { bridge, onEvent } from './api.ts'

export const translator = createTranslator()

export function followLanguage(): Promise<void> {
  let switching = Promise.resolve()
  const switchTo = (language: Language): Promise<void> =>
    (switching = switching.then(() => {
      // Also picks the Simplified forms of shared Han characters.
      document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en'
      return speak(translator, language)
    }))
  onEvent('desktop.language', (language) => void switchTo(language))
  return switchTo(bridge.language)
}

/** Puts a phrase or a failure from the core into the user's language. */
export function useSay(): (phrase: Phrase) => string {
  const { i18n } = useTranslation()
  return (phrase) => say(i18n, phrase)
}
