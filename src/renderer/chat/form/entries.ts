import type { FormField, FormValue } from '../../../shared/contract/forms.ts'

/** What the user has put into a field so far. */
export interface Entry {
  picked: string[]
  typed: string
}

export function firstEntry({ kind, default: value }: FormField): Entry {
  const given = [value ?? []].flat().map(String)
  return kind === 'choice' || kind === 'boolean' ? { picked: given, typed: '' } : { picked: [], typed: given.join() }
}

export function valueOf(field: FormField, { picked, typed }: Entry): FormValue | undefined {
  const values = [...picked, typed.trim()].filter(Boolean)
  const [value] = values
  if (value === undefined) return undefined
  if (field.kind === 'boolean') return value === 'true'
  if (field.kind === 'number' && Number.isFinite(Number(value))) return Number(value)
  return field.kind === 'choice' && field.multiple ? values : value
}
