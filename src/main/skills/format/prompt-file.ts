import type { PromptKind } from '../../base/guidance.ts'
import type { Finding } from './findings.ts'
import { type ParsedSkill, parseSkill } from './parse.ts'
import { splitSkill } from './split.ts'

/** The rules for a skill's name and description do not hold for these files. */
const NOT_FOR_PROMPTS: readonly Finding['code'][] = ['noName', 'nameMismatch', 'nameFormat', 'noDescription']

/**
 * Reads a skill's `SKILL.md`, or the one file of a command or a subagent. `name` is that of the skill's folder, or of
 * the file. A command needs no frontmatter, is named after its file, and is started by the user.
 */
export function parseEntry(text: string, name: string, kind: PromptKind | undefined): ParsedSkill {
  if (!kind) return parseSkill(text, name)
  const stem = name.replace(/\.md$/i, '').normalize()
  const isBare = kind === 'command' && splitSkill(text) === 'noFrontmatter'
  const parsed = parseSkill(isBare ? `---\n---\n${text}` : text, stem)
  const findings = parsed.facts.findings?.filter(({ code }) => !NOT_FOR_PROMPTS.includes(code))
  const ofCommand = kind === 'command' ? ({ name: stem.replace(/\s+/g, '-'), userOnly: true } as const) : {}
  const assumes = parsed.facts.assumes?.map((one) => ({ ...one, line: one.line - (isBare ? 2 : 0) }))
  return {
    ...parsed,
    facts: { ...parsed.facts, ...ofCommand, assumes, findings: findings?.length ? findings : undefined },
  }
}
