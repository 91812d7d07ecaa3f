import type { SkillProblem } from '../../../shared/contract/skills.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { type Finding, severityOf } from './findings.ts'

/** Puts a finding in `file` into words. */
export function problemOf(finding: Finding, file: string): SkillProblem {
  const { code, line, values } = finding
  return {
    ...phrase(`skillProblems.found.${code}.what`, values),
    code,
    severity: severityOf(finding),
    file,
    line,
    remedy: phrase(`skillProblems.found.${code}.remedy`, values),
  }
}
