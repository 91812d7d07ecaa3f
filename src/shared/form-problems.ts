import { z } from 'zod'
import type { FormField, FormValue } from './contract/forms.ts'
import { type Phrase, phrase } from './i18n/phrase.ts'

const FORMATS = {
  email: () => z.email(),
  uri: () => z.url(),
  date: () => z.iso.date(),
  'date-time': () => z.iso.datetime({ offset: true }),
}

/** Why a value will not do for a field, if it will not. */
export function problemWith(field: FormField, value: FormValue | undefined): Phrase | undefined {
  const { label, min = -Infinity, max = Infinity } = field
  if (value === undefined) return field.required ? phrase('forms.problems.required', { label }) : undefined
  const expected = unmetExpectation(field, value)
  if (expected) return phrase(`forms.problems.${expected}`, { label })
  if (field.kind === 'boolean' || typeof value === 'boolean') return undefined
  const size =
    typeof value === 'number' ? value : field.kind === 'text' ? Array.from(value).length : [value].flat().length
  if (size < min) return phrase(`forms.problems.min.${field.kind}`, { label, min })
  return size > max ? phrase(`forms.problems.max.${field.kind}`, { label, max }) : undefined
}

type Expectation = FormField['kind'] | 'integer' | keyof typeof FORMATS

function unmetExpectation(field: FormField, value: FormValue): Expectation | undefined {
  switch (field.kind) {
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'boolean'
    case 'number':
      if (field.integer) return Number.isInteger(value) ? undefined : 'integer'
      return Number.isFinite(value) ? undefined : 'number'
    case 'text':
      if (typeof value !== 'string') return 'text'
      return field.format && !FORMATS[field.format]().safeParse(value).success ? field.format : undefined
    case 'choice': {
      const isOffered = (one: unknown) =>
        typeof one === 'string' && (field.other || field.options.some((option) => option.value === one))
      return Array.isArray(value) === Boolean(field.multiple) && [value].flat().every(isOffered) ? undefined : 'choice'
    }
  }
}
