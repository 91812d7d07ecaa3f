import { join } from 'node:path'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { createPacer } from '../../base/slices.ts'
import { pairsOf } from '../../text/letter-pairs.ts'
import { warningsIn } from '../../sources/warnings.ts'
import { type Compared, linesAddedIn } from '../../diff/file-diff.ts'
import { plainLines } from '../formats/sections.ts'
import { readIfThere } from '../../git/files.ts'
import type { Snapshot } from '../../git/trees.ts'
import { MAX_SETTINGS_BYTES } from '../limits.ts'
import { CONFIG, PERSONA, PRINCIPLES } from '../paths.ts'
import { textOf } from '../../text/decode.ts'
import { areaOf, configsOf, removedSkills } from './risk.ts'

const MAX_WARNINGS = 20
/** Added lines, and removed skills, that are looked for in the other files. */
const MAX_LOOKED_FOR = 50
const MIN_RULE_LETTERS = 4
const SAME_RULE = 0.85
const EXCERPT_LENGTH = 160
const BULLET = /^\s*([-*+]|\d+\.)\s+/
const FIGURE = /[\p{N}零一二两三四五六七八九十百千万亿]+/gu

interface Passage {
  path: string
  text: string
}

async function proseOf(files: Snapshot, folders: string[]): Promise<Passage[]> {
  const paths = [PRINCIPLES, PERSONA]
  for (const folder of folders) for (const path of (await files.files(folder)).keys()) paths.push(path)
  const passages = []
  for (const path of paths) passages.push({ path, text: textOf(await files.bytes(path)) ?? '' })
  return passages
}

/** What would still name a skill that the change removes or disables. */
export async function dependencies(changes: Compared[], result: Snapshot, dir: string): Promise<Phrase[]> {
  const config = changes.find(({ delta }) => delta.path === CONFIG)
  const [old, fresh] = config ? configsOf(config) : []
  const added = fresh?.skills.disabled.filter((entry) => !old?.skills.disabled.includes(entry)) ?? []
  // An entry is a name, or an id such as `user/acme/deploy`.
  const disabled = added.map((entry) => entry.slice(entry.lastIndexOf('/') + 1))
  const names = [...removedSkills(changes), ...disabled].slice(0, MAX_LOOKED_FOR)
  if (names.length === 0) return []

  const warnings: Phrase[] = []
  const search = (path: string, content: Buffer | string, among = names): void => {
    for (const name of among.filter((one) => content.includes(one))) {
      const word = new RegExp(`(?<![\\w-])${name.replace(/[^\p{L}\p{N}-]/gu, '.')}(?![\\w-])`, 'u')
      if (word.test(content.toString())) warnings.push(phrase('gate.warnings.dependency', { path, name }))
    }
  }
  for (const { path, text } of await proseOf(result, ['memory', 'checks'])) search(path, text)
  search(
    CONFIG,
    (await result.bytes(CONFIG)) ?? '',
    names.filter((name) => !disabled.includes(name)),
  )
  const pace = createPacer()
  for (const skill of (await result.children(await result.entry('skills'))).keys()) {
    if (warnings.length >= MAX_WARNINGS) break
    await pace()
    // This is only advice, and the folder is several times quicker to read than git.
    const path = `skills/${skill}/SKILL.md`
    const changed = changes.length < MAX_LOOKED_FOR && changes.find(({ delta }) => delta.path === path)?.afterBytes
    if (!names.includes(skill)) search(path, changed || (readIfThere(join(dir, path)) ?? ''))
  }
  return warnings.slice(0, MAX_WARNINGS)
}

/** Added lines that say what another line of the persona, the principles or memory already says. */
export async function duplicates(changes: Compared[], result: Snapshot): Promise<Phrase[]> {
  const added = changes
    .filter(({ delta }) => ['persona', 'principles', 'memory'].includes(areaOf(delta.path)))
    .flatMap((change) => rulesIn(change.delta.path, linesAddedIn(change).slice(0, MAX_LOOKED_FOR).join('')))
    .slice(0, MAX_LOOKED_FOR)
    .map((rule) => ({ ...rule, pairs: pairsOf(rule.letters), seen: false, warned: false }))
  if (added.length === 0) return []

  const warnings: Phrase[] = []
  const pace = createPacer()
  for (const { path, text } of await proseOf(result, ['memory'])) {
    for (const existing of rulesIn(path, text)) {
      await pace()
      for (const rule of added) {
        if (rule.warned) continue
        // The first exact match is the added line itself, which is no duplicate.
        if (!rule.seen && rule.path === path && rule.line === existing.line) rule.seen = true
        else if (rule.figures === existing.figures && isAlike(rule, existing.letters)) {
          rule.warned = true
          warnings.push(phrase('gate.warnings.duplicate', { line: rule.line, existing: existing.line, path }))
        }
      }
    }
  }
  return warnings.slice(0, MAX_WARNINGS)
}

function rulesIn(path: string, text: string): { path: string; line: string; letters: string; figures: string }[] {
  return plainLines(text).flatMap((whole) => {
    const line = whole.slice(0, EXCERPT_LENGTH).replace(BULLET, '').toWellFormed()
    const letters = line
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '')
    // Lines that differ in a figure say different things, however alike they look.
    const figures = whole.replace(BULLET, '').normalize('NFKC').match(FIGURE)?.join(' ') ?? ''
    return letters.length < MIN_RULE_LETTERS || line.startsWith('#') ? [] : { path, line, letters, figures }
  })
}

function isAlike(rule: { letters: string; pairs: Set<string> }, letters: string): boolean {
  const lengths = [rule.letters.length, letters.length]
  if (Math.min(...lengths) < Math.max(...lengths) * 0.7) return false
  let shared = 0
  for (let at = 0; at < letters.length - 1; at++) if (rule.pairs.has(letters.slice(at, at + 2))) shared++
  return (2 * shared) / (rule.letters.length + letters.length - 2) >= SAME_RULE
}

/** Added text that a reader would miss or could not review. */
export async function suspectLines(changes: Compared[]): Promise<{ hidden: string[]; warnings: Phrase[] }> {
  const hidden = new Set<string>()
  const warnings: Phrase[] = []
  const pace = createPacer()
  for (const change of changes) {
    await pace()
    if (change.diff.afterBytes > MAX_SETTINGS_BYTES) continue
    const { path } = change.delta
    for (const { kind, excerpt = '' } of warningsIn(
      path,
      linesAddedIn(change)
        .join('')
        .replace(/^\uFEFF/, ''),
    )) {
      if (kind === 'hidden-characters') hidden.add(path)
      if (kind !== 'left-out' && warnings.length < MAX_WARNINGS)
        warnings.push(phrase(`gate.warnings.${kind}`, { path, excerpt }))
    }
  }
  return { hidden: [...hidden], warnings }
}
