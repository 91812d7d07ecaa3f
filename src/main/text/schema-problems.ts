import type { ZodError } from 'zod'

/** A schema's complaints on one line, each with the field it is about. */
export function problemsOf(error: ZodError): string {
  return error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ')
}
