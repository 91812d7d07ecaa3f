import { z } from 'zod'
import type { SkillNeeds } from '../../../shared/contract/skill-management.ts'
import { fail } from '../../../shared/errors.ts'
import { checked } from '../../text/schema-problems.ts'
import { parseSkill } from '../format/parse.ts'

function listOf(item: z.ZodType<string>): z.ZodType<string[]> {
  const asList = (value: unknown): unknown =>
    typeof value === 'string'
      ? value
          .split(/[,，]/)
          .map((part) => part.trim())
          .filter(Boolean)
      : (value ?? [])
  return z.preprocess(asList, z.array(item)).transform((items) => [...new Set(items)].sort())
}

const host = z
  .string()
  .toLowerCase()
  .regex(/^(\*\.[a-z\d-]+\.)?[a-z\d-]+(\.[a-z\d-]+)*(:\d+)?$/, 'expected a host such as api.example.com')
const path = z
  .string()
  .regex(/^(~([/\\]|$)|\/|[A-Za-z]:[/\\])\P{C}*$/u, 'expected a full path, or one that starts with ~/')
const secret = z.string().regex(/^[A-Za-z_]\w*$/, 'expected a variable name such as EXAMPLE_TOKEN')
const needsSchema = z.strictObject({ hosts: listOf(host), paths: listOf(path), secrets: listOf(secret) })

/** What a `SKILL.md` declares under `needs`. */
export function needsOf(text: string, file: string): SkillNeeds {
  const declared = parseSkill(text, '').frontmatter.needs || {}
  return checked(needsSchema, declared, (problems) => fail('invalid', 'skillCode.badNeeds', { file, problems }))
}
