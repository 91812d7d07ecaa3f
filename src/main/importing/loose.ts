import { isRecord } from '../../shared/json.ts'

// Other programs' formats change often, so a field of an unexpected type counts as absent.

export type Fields = Record<string, unknown>

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {})
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
export const stringOf = (value: unknown): string => (typeof value === 'string' ? value.toWellFormed() : '')
export const entriesOf = (value: unknown): [string, Fields][] =>
  Object.entries(fieldsOf(value)).map(([key, fields]) => [key, fieldsOf(fields)])
