import { parseDocument } from 'yaml'
import { isRecord } from '../../../shared/json.ts'
import type { Finding } from './findings.ts'

export interface Field {
  /** Scalars stay text, so that `version: 1.10` and `name: 007` keep their zeros. */
  value: unknown
  /** What was typed after the colon, on one line. */
  typed: string
  line: number
}

interface Block {
  key: string
  lines: string[]
  line: number
}

const KEY_LINE = /^["']?([\p{L}_][\p{L}\p{N}_.-]*)["']?[ \t]*[:：](?!\/\/)\s*(.*)$/su

/** Reads YAML where it is valid. Where it is not, each key is read alone, and a bad value is taken as typed. */
export function readFrontmatter(text: string, firstLine: number): { fields: Map<string, Field>; findings: Finding[] } {
  const blocks = blocksOf(text, firstLine)
  const whole = readYaml(text)
  const fields = new Map<string, Field>()
  for (const { key, lines, line } of blocks) {
    const typed = lines.join(' ').replace(/\s+/g, ' ').trim()
    if (whole.map && !Object.hasOwn(whole.map, key)) continue
    const map = whole.map ?? readYaml(`${key}: ${lines.join('\n').replace(/^\t+/gm, '  ')}`).map
    fields.set(key, { value: map ? map[key] : typed.replace(/^(["'])(.*)\1$/, '$2'), typed, line })
  }
  for (const [key, value] of Object.entries(whole.map ?? {})) {
    if (!fields.has(key)) fields.set(key, { value, typed: JSON.stringify(value), line: firstLine })
  }
  if (whole.map) return { fields, findings: [] }
  return { fields, findings: [{ code: 'badYaml', line: firstLine + whole.line - 1, values: { cause: whole.cause } }] }
}

function blocksOf(text: string, firstLine: number): Block[] {
  const blocks: Block[] = []
  for (const [index, content] of text.split('\n').entries()) {
    const [, key, rest = ''] = KEY_LINE.exec(content) ?? []
    if (key) blocks.push({ key, lines: [rest], line: firstLine + index })
    else if (!content.startsWith('#')) blocks.at(-1)?.lines.push(content)
  }
  return blocks
}

function readYaml(text: string): { map: Record<string, unknown> } | { map?: undefined; line: number; cause: string } {
  try {
    const document = parseDocument(text, { schema: 'failsafe', logLevel: 'error' })
    const [error] = document.errors
    if (error) return { line: error.linePos?.[0].line ?? 1, cause: error.message.replace(/ at line \d.*/s, '') }
    // Through JSON, which refuses an alias that holds itself.
    const value: unknown = JSON.parse(JSON.stringify(document.toJS() ?? {}))
    return isRecord(value) ? { map: value } : { line: 1, cause: 'Expected lines of the form "key: value"' }
  } catch (error) {
    return { line: 1, cause: String(error).split('\n')[0] ?? '' }
  }
}
