import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'

const MAX_FORM_TEXT_CHARS = 20_000

const text = z.string().max(MAX_FORM_TEXT_CHARS)
const formValueSchema = z.union([text, z.number(), z.boolean(), z.array(text)])

export type FormValue = z.infer<typeof formValueSchema>

export interface FormOption {
  value: string
  /** Shown in place of the value. */
  label?: string
  description?: string
}

interface FieldBase {
  /** The key of its value in the answer. */
  name: string
  label: string
  description?: string
  required?: boolean
  default?: FormValue
}

/** Its value is an option's, or with `multiple` a list of them. With `other` the user may write one instead. */
export interface ChoiceField extends FieldBase {
  kind: 'choice'
  options: FormOption[]
  multiple?: boolean
  other?: boolean
}

/** `min` and `max` bound a text's length, a number, or how many options are chosen. */
export type FormField = { min?: number; max?: number } & (
  | ChoiceField
  | (FieldBase & { kind: 'text'; format?: 'email' | 'uri' | 'date' | 'date-time'; isSecret?: boolean })
  | (FieldBase & { kind: 'number'; integer?: boolean })
  | (FieldBase & { kind: 'boolean' })
)

/** What a tool asks the user. It grants nothing: permission is asked with a `Question`. */
export interface Form {
  /** Says who asks. */
  title: Phrase
  /** Plain text. */
  message?: string
  /** With none, the user only goes on or skips. */
  fields: FormField[]
  /** The title of the subagent that asks, if one does. */
  askedBy?: string
}

export const formAnswerSchema = z.discriminatedUnion('action', [
  /** A field left empty has no entry. */
  z.object({ action: z.literal('accept'), values: z.record(z.string(), formValueSchema) }),
  z.object({ action: z.literal('decline') }),
])

export type FormAnswer = z.infer<typeof formAnswerSchema>

/** `cancel`: nobody attends the turn, or it was stopped. */
export type FormOutcome = FormAnswer | { action: 'cancel' }
