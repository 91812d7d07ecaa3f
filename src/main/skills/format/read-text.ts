import { readFileSync, statSync } from 'node:fs'
import { codeOf, messageOf, PrenticeError } from '../../../shared/errors.ts'
import { decodeText } from '../../text/decode.ts'
import { MAX_SKILL_BYTES } from './facts.ts'
import type { Finding } from './findings.ts'

/** The text of a skill's file, or why it has none. */
export function readText(file: string): string | Finding {
  try {
    const stats = statSync(file)
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) return { code: 'unreadable', values: { cause: 'EFTYPE' } }
    return stats.size > MAX_SKILL_BYTES ? { code: 'tooLarge' } : decodeText(readFileSync(file), file)
  } catch (error) {
    if (error instanceof PrenticeError) return { code: 'notUtf8' }
    return { code: 'unreadable', values: { cause: codeOf(error) ?? messageOf(error) } }
  }
}
