import type { ZodError, ZodType } from 'zod'

/** A schema's complaints on one line, each with the field it is about. */
export function problemsOf(error: ZodError): string {
  return error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ')
}

/** The data as the schema reads it. If it does not fit, this throws what `invalid` makes of the complaints. */
export function checked<Value>(schema: ZodType<Value>, data: unknown, invalid: (problems: string) => Error): Value {
  const parsed = schema.safeParse(data)
  if (!parsed.success) throw invalid(problemsOf(parsed.error))
  return parsed.data
}
