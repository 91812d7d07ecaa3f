import { createInstance, type i18n } from 'i18next'
import { en } from './en/index.ts'

declare module 'i18next' {
  interface CustomTypeOptions {
    defaultNS: 'translation'
    resources: { translation: typeof en }
  }
}

export type Language = 'en' | 'zh'

/** The supported language nearest to a system locale such as `zh-Hans-CN` or `zh_CN.UTF-8`. */
export function languageOf(locale: string): Language {
  return /^zh/i.test(locale) ? 'zh' : 'en'
}

/** A translator that speaks English until `speak` gives it another language. */
export function createTranslator(): i18n {
  const translator = createInstance()
  void translator.init({
    lng: 'en',
    fallbackLng: 'en',
    resources: { en: { translation: en } },
    initAsync: false,
    // Values end up in React text nodes or a terminal, never in HTML.
    interpolation: { escapeValue: false, defaultVariables: { forAgent: '' } },
  })
  return translator
}

/** From now on, the commands that its texts suggest carry this option, such as ` --agent research`. */
export function suggestFor({ options }: i18n, forAgent: string): void {
  options.interpolation = { ...options.interpolation, defaultVariables: { forAgent } }
}

export async function speak(translator: i18n, language: Language): Promise<void> {
  if (language === 'zh') translator.addResourceBundle('zh', 'translation', (await import('./zh/index.ts')).zh)
  await translator.changeLanguage(language)
}
