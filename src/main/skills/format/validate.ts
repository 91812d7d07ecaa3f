import { posix } from 'node:path'
import { fail } from '../../../shared/errors.ts'
import { parseSkill } from './parse.ts'
import { problemOf } from './problems.ts'

/** Throws if this `SKILL.md` could not be used. */
export function validateSkill(text: string, file: string): void {
  const { usable, facts } = parseSkill(text, posix.basename(posix.dirname(file)))
  if (usable) return
  const problems = (facts.findings ?? []).map((finding) => problemOf(finding, file))
  const cause = problems.map((problem) => `${problem.text} ${problem.remedy.text}`).join(' ')
  throw fail('invalid', 'gate.errors.invalidFile', { file, cause })
}
