import type { i18n, ParseKeys } from 'i18next'
import { createTranslator } from './translator.ts'

export type PhraseKey = ParseKeys
/** A value that is a phrase itself, such as a cause, is translated with the rest. */
export type PhraseValues = { [name: string]: string | number | Phrase }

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
  const said = Object.entries(values ?? {}).map(([name, value]) => [
    name,
    value && typeof value === 'object' ? say(translator, value) : value,
  ])
  const options = {
    replace: Object.fromEntries(said),
    count: typeof values?.count === 'number' ? values.count : undefined,
  }
  return translator.exists(key, options)
    ? (translator.t as (key: string, options: object) => string)(key, options)
    : text
}
