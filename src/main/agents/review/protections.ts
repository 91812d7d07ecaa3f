import { parse } from 'yaml'
import type { Analysis } from '../../../shared/contract/agents.ts'
import type { Compared } from '../../diff/file-diff.ts'
import type { Rule } from '../formats/default-rules.ts'
import { pathMatcher, patternOf } from '../formats/rules.ts'
import { plainLines, sectionsNamed } from '../formats/sections.ts'
import { isRegular } from '../../git/trees.ts'
import { MAX_SETTINGS_BYTES } from '../limits.ts'
import { foldPath } from '../paths.ts'

export type Protection = Analysis['protections'][number]

export const placeOf = ({ path, section }: Protection): string => (section ? `${path} › ${section}` : path)

export function protectionOf({ section, protection, reason }: Rule, path: string): Protection {
  return { path, ...(section && { section }), protection, reason }
}

/** The rules whose content these changes alter. Content is compared before and after, so no edit can go around them. */
export function protectionsHit(rules: Rule[], changes: Compared[]): Protection[] {
  return rules.flatMap((rule) => {
    const covers = pathMatcher(rule.path)
    const hits = changes.filter((change) => covers(change.delta.path) && alters(rule, change))
    return hits.map(({ delta }) => protectionOf(rule, delta.path))
  })
}

function alters(rule: Rule, { delta, diff }: Compared): boolean {
  const isOpaque = diff.binary || [delta.before, delta.after].some((entry) => entry && !isRegular(entry))
  const isWhole = rule.pattern ? patternOf(rule.pattern).test(delta.path) : !rule.section
  if (isOpaque || isWhole || Math.max(diff.beforeBytes, diff.afterBytes) > MAX_SETTINGS_BYTES) return true
  const [before, after] = [diff.before, diff.after].map((text) => JSON.stringify(guarded(rule, delta.path, text ?? '')))
  return before !== after
}

/** The part of a file that a rule guards, in a form that is equal only while that part means the same. */
function guarded({ section, pattern }: Rule, path: string, text: string): unknown {
  const matching = (lines: string[]): string[] => {
    const expression = patternOf(pattern ?? '')
    return lines.filter((line) => expression.test(foldPath(line)))
  }
  if (/\.(json|ya?ml)$/i.test(path)) {
    const values = valuesOf(path, text)
    if (!values) return text
    const key = foldPath(section ?? '')
    const inSection = values.filter(
      (line) => !section || ['.', ':'].some((end) => foldPath(line).startsWith(key + end)),
    )
    return matching(inSection).sort()
  }
  if (!section) return matching(plainLines(text))
  return sectionsNamed(text, section).map((found) => [found.setting, matching(found.text.split('\n'))])
}

/** One `key.key: value` line for each value, so that escapes, aliases and layout make no difference. */
function valuesOf(path: string, text: string): string[] | undefined {
  const flatten = (value: unknown, key: string): string[] => {
    const entries = typeof value === 'object' && value !== null ? Object.entries(value) : []
    if (entries.length === 0) return [`${key}: ${JSON.stringify(value)}`]
    return entries.flatMap(([name, inner]) => {
      // Quoted, a key with a dot cannot pass for two keys, nor a number for a place in a list.
      const part = Array.isArray(value) || !/^\d|[.:"]|^$/.test(name) ? name : JSON.stringify(name)
      return flatten(inner, key ? `${key}.${part}` : part)
    })
  }
  try {
    const source = text.replace(/^\uFEFF/, '')
    if (!source.trim()) return []
    if (!/\.json$/i.test(path)) return flatten(parse(source, { merge: true, logLevel: 'error' }), '')
    // JSON.parse keeps the last of two equal keys, which would hide the first. YAML reads JSON, and refuses them.
    parse(source.replace(/[\t\r\n]/g, ' '), { logLevel: 'error' })
    return flatten(JSON.parse(source), '')
  } catch {
    return undefined
  }
}
