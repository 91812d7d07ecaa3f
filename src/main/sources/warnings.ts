import type { SkillFileView, SkillWarning } from '../../shared/contract/skill-management.ts'
import { hiddenRuns, visibleText } from '../../shared/hidden-characters.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import { decodeLossy } from '../text/decode.ts'

export const MAX_SHOWN_BYTES = 2 ** 20
const MAX_PER_KIND = 5
const EXCERPT_LENGTH = 200

const BLOB = /(?<![\w+/-])(?=[\w+/-]{0,199}\d)[A-Za-z\d+/]{200}|(?:\\x[\da-f]{2}){32}/
const SHELL = String.raw`(?:(?:ba|z|da)?sh|python3?|node|perl|ruby|iex|invoke-expression)\b`
const FETCH = String.raw`\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|base64 (?:-d|--decode))\b`
const DOWNLOAD_AND_RUN = new RegExp(
  [
    String.raw`${FETCH}.{0,500}?\|\s{0,9}(?:sudo (?:-\w{1,9} ){0,3})?(?:/\w{1,9}/(?:bin/)?)?${SHELL}(?! -m json)`,
    String.raw`${FETCH}.{0,500}?(?:&&|;)\s{0,9}(?:sudo )?(?:chmod \+x|\./|(?:ba|z)?sh )`,
    String.raw`\b(?:${SHELL}|eval|source)[^|\n]{0,40}?[<$]\(\s{0,9}${FETCH}`,
    String.raw`\b(?:iex|invoke-expression)[ (]{1,9}(?:${FETCH}|new-object)`,
    String.raw`\b(?:eval|exec)\(.{0,80}?(?:urlopen|requests\.get|fetch|b64decode|atob)\(`,
  ].join('|'),
  'i',
)

/** Odd spaces and line ends are common in pasted text, and hide nothing. */
const findHidden = (line: string): number =>
  hiddenRuns(line).find(({ characters }) => /[^\p{Zs}\r\f]/u.test(characters))?.index ?? -1
const finding = (pattern: RegExp) => (line: string) => line.search(pattern)

const CHECKS = [
  { kind: 'hidden-characters', find: findHidden, key: 'skillInstall.warnings.hidden' },
  { kind: 'encoded-blob', find: finding(BLOB), key: 'skillInstall.warnings.blob' },
  { kind: 'download-and-run', find: finding(DOWNLOAD_AND_RUN), key: 'skillInstall.warnings.downloadAndRun' },
] as const

export function viewOf(path: string, bytes: Uint8Array): SkillFileView {
  return { path, bytes: bytes.length, text: bytes.length > MAX_SHOWN_BYTES ? undefined : decodeLossy(bytes) }
}

/** Points a reviewer at lines that hide something or run what cannot be reviewed. It finds the usual forms, not all. */
export function warningsIn(file: string, text: string | undefined): SkillWarning[] {
  const lines = text?.split(/\r?\n/) ?? []
  return CHECKS.flatMap(({ kind, find, key }) => {
    const warnings: SkillWarning[] = []
    for (const [index, first] of lines.entries()) {
      const line = first.endsWith('\\') ? first.slice(0, -1) + (lines[index + 1] ?? '') : first
      const at = find(line)
      if (at < 0 || at >= first.length) continue
      warnings.push({ kind, file, line: index + 1, message: phrase(key), excerpt: excerptOf(line, at) })
      if (warnings.length === MAX_PER_KIND) break
    }
    return warnings
  })
}

function excerptOf(line: string, at: number): string {
  const start = Math.max(0, at - EXCERPT_LENGTH / 4)
  return visibleText(line.slice(start, start + EXCERPT_LENGTH).toWellFormed()).trim()
}
