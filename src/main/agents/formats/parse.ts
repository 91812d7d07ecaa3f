import { ZodError } from 'zod'
import { fail, messageOf, PrenticeError } from '../../../shared/errors.ts'
import { problemsOf } from '../../text/schema-problems.ts'

/** Runs a parser, and turns its complaint into an error that names the file. */
export function parseFile<Value>(file: string, parse: () => Value): Value {
  try {
    return parse()
  } catch (error) {
    if (error instanceof PrenticeError) throw error
    const cause = error instanceof ZodError ? problemsOf(error) : messageOf(error).replace(/:?\n[^]*/, '')
    throw fail('invalid', 'gate.errors.invalidFile', { file, cause })
  }
}
