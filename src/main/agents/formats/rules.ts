import { z } from 'zod'
import { causeOf, tryOr } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import type { Language } from '../../../shared/i18n/translator.ts'
import { decodeText } from '../../text/decode.ts'
import type { Snapshot } from '../../git/trees.ts'
import { foldPath, PROTECTIONS } from '../paths.ts'
import { defaultRules, type Rule } from './default-rules.ts'
import { parseFile } from './parse.ts'
import { parseAsText } from './yaml.ts'

const text = z.string().trim().min(1)

export const patternOf = (pattern: string): RegExp => new RegExp(pattern, 'i')

function isPattern(pattern: string): boolean {
  return tryOr(() => Boolean(patternOf(pattern)), false)
}

const rulesSchema = z.looseObject({
  protected_paths: z
    .array(
      z.looseObject({
        path: text,
        section: text.optional(),
        pattern: text.refine(isPattern, 'is not a regular expression').optional(),
        protection: text.toLowerCase().pipe(z.enum(['block', 'owner_only'])),
        reason: text.catch(PROTECTIONS),
      }),
    )
    .min(1),
})

export function parseRules(yaml: string): Rule[] {
  return parseFile(PROTECTIONS, () => rulesSchema.parse(parseAsText(yaml))).protected_paths
}

/** A missing or broken file means the defaults, and the file always protects itself. */
export async function rulesOf(files: Snapshot, language: Language): Promise<{ rules: Rule[]; broken?: Phrase }> {
  const defaults = defaultRules(language)
  const bytes = await files.bytes(PROTECTIONS)
  if (!bytes) return { rules: defaults }
  let rules: Rule[]
  try {
    rules = parseRules(decodeText(bytes, PROTECTIONS))
  } catch (error) {
    return { rules: defaults, broken: phrase('gate.warnings.brokenRules', { cause: causeOf(error) }) }
  }
  const isOwnRule = ({ path, section, pattern, protection }: Rule): boolean =>
    path === PROTECTIONS && protection === 'block' && !section && !pattern
  return { rules: rules.some(isOwnRule) ? rules : [...rules, ...defaults.filter(isOwnRule)] }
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
