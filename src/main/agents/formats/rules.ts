import { parse } from 'yaml'
import { z } from 'zod'
import type { Language } from '../../../shared/i18n/translator.ts'
import type { Snapshot } from '../git/trees.ts'
import { foldPath, PROTECTIONS } from '../paths.ts'
import { textOf } from '../version.ts'
import { defaultRules, type Rule } from './default-rules.ts'
import { parseFile } from './parse.ts'

const text = z.string().trim().min(1)

export const patternOf = (pattern: string): RegExp => new RegExp(pattern, 'i')

function isPattern(pattern: string): boolean {
  try {
    return Boolean(patternOf(pattern))
  } catch {
    return false
  }
}

const rulesSchema = z.looseObject({
  protected_paths: z
    .array(
      z.looseObject({
        path: text,
        section: text.optional(),
        pattern: text.refine(isPattern, 'is not a regular expression').optional(),
        protection: text.toLowerCase().pipe(z.enum(['block', 'owner_only'])),
        reason: text.default(PROTECTIONS),
      }),
    )
    .min(1),
})

export function parseRules(yaml: string): Rule[] {
  return parseFile(PROTECTIONS, () => rulesSchema.parse(parse(yaml, { schema: 'failsafe', logLevel: 'error' })))
    .protected_paths
}

/** A missing or broken file means the defaults, and the file always protects itself. */
export async function rulesOf(files: Snapshot, language: Language): Promise<Rule[]> {
  const defaults = defaultRules(language)
  const yaml = textOf(await files.bytes(PROTECTIONS)) ?? ''
  let rules: Rule[]
  try {
    rules = parseRules(yaml)
  } catch {
    return defaults
  }
  const isOwnRule = ({ path, section, pattern, protection }: Rule): boolean =>
    path === PROTECTIONS && protection === 'block' && !section && !pattern
  return rules.some(isOwnRule) ? rules : [...rules, ...defaults.filter(isOwnRule)]
}

/** Whether a rule's path covers a file. Unlike a shell's, its wildcards match names that start with a dot. */
export function pathMatcher(glob: string): (path: string) => boolean {
  const wildcards: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' }
  const source = foldPath(glob)
    .replaceAll('\\', '/')
    .replace(/^\.?\/|\/$/g, '')
    .replace(/\*\*\/?|[*?.+^${}()|[\]]/g, (token) => wildcards[token] ?? `\\${token}`)
  const expression = new RegExp(`^${source}(?:/|$)`, 's')
  return (path) => expression.test(foldPath(path))
}
