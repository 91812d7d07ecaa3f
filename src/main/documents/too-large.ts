import { fail } from '../../shared/errors.ts'

export const MAX_DOCUMENT_BYTES: number = 64 * 1024 * 1024

export function tooLarge(file: string, bytes: number): Error {
  return fail('invalid', 'tools.errors.tooLarge', { file, megabytes: bytes / 1024 / 1024 })
}
