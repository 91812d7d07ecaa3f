import type { Assumption } from './assumptions.ts'
import type { Finding } from './findings.ts'

export const SKILL_FILE = 'SKILL.md'
/** A skill with one of these beside its `SKILL.md` is a code skill. The first that is there is run. */
export const CODE_ENTRIES: readonly string[] = ['index.ts', 'index.js']
export const MAX_SKILL_BYTES: number = 2 * 1024 * 1024

/** What listing, searching and selecting need of a `SKILL.md`. Thousands are held at once, so defaults are left out. */
export interface SkillFacts {
  name: string
  description: string
  /** The start of the L0 section. */
  summary?: string
  tags?: string[]
  /** The names under `tools`, as written. */
  tools?: string[]
  /** The names under `allowed-tools`, as written but without their patterns. */
  allowedTools?: string[]
  /** The lines of those two keys. */
  toolLines?: { tools?: number; allowedTools?: number }
  /** Programs that `metadata` says it runs. */
  programs?: string[]
  /** What its body counts on. */
  assumes?: Assumption[]
  disabled?: true
  userOnly?: true
  modelOnly?: true
  findings?: Finding[]
}

export function brokenFacts(name: string, finding: Finding): SkillFacts {
  return { name, description: '', findings: [finding] }
}
