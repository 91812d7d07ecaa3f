import type { SkillProblem } from '../../../shared/contract/skills.ts'
import type { skillProblems } from '../../../shared/i18n/en/skill-problems.ts'
import type { PhraseValues } from '../../../shared/i18n/phrase.ts'

type FindingCode = keyof typeof skillProblems.found

/** A problem before it is put into words, which is how the cache keeps it. */
export interface Finding {
  code: FindingCode
  line?: number
  values?: PhraseValues
}

const FATAL: readonly FindingCode[] = [
  'badServers',
  'brokenLink',
  'empty',
  'frontmatterTooLarge',
  'missingFolder',
  'noFrontmatter',
  'notUtf8',
  'tooDeep',
  'tooLarge',
  'tooManyFolders',
  'unclosedFrontmatter',
  'unreadable',
]

export function isFatal({ code }: Finding): boolean {
  return FATAL.includes(code)
}

export function severityOf(finding: Finding): SkillProblem['severity'] {
  return isFatal(finding) || finding.code === 'uncommitted' ? 'error' : 'warning'
}
