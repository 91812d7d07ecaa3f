import type { i18n, ParseKeys } from 'i18next'
import { createTranslator } from './translator.ts'

export type PhraseKey = ParseKeys
export type PhraseValues = Record<string, string | number>

/** Text made by the core for people. `text` is its English form, which also serves models, logs and scripts. */
export interface Phrase {
  key: string
  values?: PhraseValues
  text: string
}

const english = createTranslator()

export function phrase(key: PhraseKey, values?: PhraseValues): Phrase {
  return { key, values, text: say(english, { key, values, text: key }) }
}

/** A stored phrase may outlive its key, and then falls back on its English text. */
export function say(translator: i18n, { key, values, text }: Phrase): string {
  const options = { replace: values, count: typeof values?.count === 'number' ? values.count : undefined }
  return translator.exists(key, options)
    ? (translator.t as (key: string, options: object) => string)(key, options)
    : text
}
