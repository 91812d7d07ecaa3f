import { fail } from '../../shared/errors.ts'

export function tooLarge(file: string, bytes: number): Error {
  return fail('invalid', 'tools.errors.tooLarge', { file, megabytes: bytes / 1024 / 1024 })
}
