import { isRecord, parseJson } from '../../../shared/json.ts'
import { assumptionsIn } from './assumptions.ts'
import { brokenFacts, MAX_SKILL_BYTES, type SkillFacts } from './facts.ts'
import { type Finding, isFatal } from './findings.ts'
import { type Field, readFrontmatter } from './frontmatter.ts'
import { splitSkill } from './split.ts'

const MAX_NAME_LENGTH = 64
const MAX_DESCRIPTION_LENGTH = 1024
const MAX_COMPATIBILITY_LENGTH = 500
const MAX_FRONTMATTER_LENGTH = 64 * 1024
const MAX_SUMMARY_LENGTH = 300

const KNOWN_KEYS = `name description license compatibility metadata allowed-tools version type risk-level status tags
  tools user-invocable disable-model-invocation needs argument-hint arguments`.split(/\s+/)

/** Keys by which other agents ask for something that Prentice does not do. */
const UNMET_KEYS = ['hooks', 'context', 'agent', 'mcp-servers', 'mcpservers']

export interface ParsedSkill {
  facts: SkillFacts
  /** False if it cannot be used at all; `facts.findings` says why. */
  usable: boolean
  /** Every key. Known ones are spelled as documented. Scalars are text. */
  frontmatter: Record<string, unknown>
  unknownKeys: string[]
  body: string
}

/** Reads a `SKILL.md` leniently and checks it strictly. It never throws. */
export function parseSkill(text: string, folderName: string): ParsedSkill {
  const broken = (finding: Finding, body = ''): ParsedSkill => {
    return { facts: brokenFacts(folderName, finding), usable: false, frontmatter: {}, unknownKeys: [], body }
  }
  if (Buffer.byteLength(text) > MAX_SKILL_BYTES) return broken({ code: 'tooLarge' })
  const parts = splitSkill(text)
  if (typeof parts === 'string') return broken({ code: parts, line: 1 }, text)
  if (parts.frontmatter.length > MAX_FRONTMATTER_LENGTH) return broken({ code: 'frontmatterTooLarge', line: 1 })

  // Text pasted from a web page has no-break spaces, which YAML takes for letters.
  const read = readFrontmatter(parts.frontmatter.replaceAll('\u00A0', ' '), parts.firstLine)
  const fields = new Map([...read.fields].map(([key, field]) => [spellingOf(key), field]))
  const facts = { ...factsOf(fields, parts.body, folderName, read.findings), assumes: assumptionsIn(text, parts.body) }
  const frontmatter = Object.fromEntries([...fields].map(([key, { value }]) => [key, value]))
  if (fields.has('metadata')) frontmatter.metadata = metadataOf(fields)
  return {
    facts,
    usable: !facts.findings?.some(isFatal),
    frontmatter,
    unknownKeys: [...fields.keys()].filter((key) => !KNOWN_KEYS.includes(plainKey(key))),
    body: parts.body,
  }
}

function plainKey(key: string): string {
  return key.toLowerCase().replaceAll('_', '-')
}

function spellingOf(key: string): string {
  const plain = plainKey(key)
  return KNOWN_KEYS.includes(plain) ? plain.replace('risk-level', 'risk_level') : key
}

function factsOf(fields: Map<string, Field>, body: string, folderName: string, findings: Finding[]): SkillFacts {
  const report = (code: Finding['code'], key: string, values?: Finding['values']): void =>
    void findings.push({ code, line: fields.get(key)?.line ?? 1, values })

  function text(key: string): string {
    const { value, typed } = fields.get(key) ?? {}
    if (value == null) return ''
    if (typeof value !== 'string') report('notText', key, { key })
    return (typeof value === 'string' ? value : (typed ?? '')).normalize().trim()
  }

  function flag(key: string): boolean | undefined {
    const value = text(key).toLowerCase()
    if (['true', 'yes', 'on', '1'].includes(value)) return true
    if (['false', 'no', 'off', '0'].includes(value)) return false
    if (value) report('notBoolean', key, { key })
    return undefined
  }

  const name = text('name').replace(/\s+/g, ' ')
  if (!name) report('noName', 'name', { folder: folderName })
  else if (name.length > MAX_NAME_LENGTH) report('nameTooLong', 'name', { limit: MAX_NAME_LENGTH })
  if (name && !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)) report('nameFormat', 'name', { name })
  if (name && name !== folderName.normalize()) report('nameMismatch', 'name', { name, folder: folderName })

  const summary = firstParagraph(/^#{1,6}[ \t]*L0\b[ \t:：—–-]*(.*)\n?((?:(?!#).*\n?){0,12})/im.exec(body)?.slice(1))
  const description = text('description')
  if (!description) report(body ? 'noDescription' : 'empty', 'description')
  for (const [key, value, limit] of [
    ['description', description, MAX_DESCRIPTION_LENGTH],
    ['compatibility', fields.get('compatibility')?.typed ?? '', MAX_COMPATIBILITY_LENGTH],
  ] as const) {
    if (Array.from(value).length > limit) report('tooLong', key, { key, limit })
  }
  for (const key of fields.keys()) if (UNMET_KEYS.includes(plainKey(key))) report('unmetKey', key, { key })

  const metadata = metadataOf(fields)
  const tools = namesIn(fields.get('tools')?.value)
  const allowedTools = namesIn(fields.get('allowed-tools')?.value)
  return {
    name: name || folderName,
    description: description || summary || firstParagraph(['', body]) || name || folderName,
    summary,
    tags: listIn(fields.get('tags')?.value ?? (isRecord(metadata) ? metadata.tags : undefined), /[,，、]/),
    tools,
    allowedTools,
    toolLines: (tools ?? allowedTools) && {
      tools: fields.get('tools')?.line,
      allowedTools: fields.get('allowed-tools')?.line,
    },
    programs: programsIn(metadata),
    disabled: text('status').toLowerCase() === 'disabled' || undefined,
    userOnly: flag('disable-model-invocation') || undefined,
    modelOnly: flag('user-invocable') === false || undefined,
    findings: findings.length > 0 ? findings : undefined,
  }
}

/** The first paragraph of a section or, if it has none, its title. */
function firstParagraph([title = '', content = '']: string[] = []): string | undefined {
  const paragraphs = content.replace(/^(#.*|---+)$/gm, '').split(/\n[ \t]*\n/)
  const paragraph = paragraphs.find((candidate) => candidate.trim()) ?? title
  return (
    paragraph
      .replace(/[\s>]+/g, ' ')
      .trim()
      .slice(0, MAX_SUMMARY_LENGTH)
      .toWellFormed() || undefined
  )
}

function metadataOf(fields: Map<string, Field>): unknown {
  const value = fields.get('metadata')?.value
  return typeof value === 'string' ? (parseJson(value) ?? value) : value
}

/** Agents keep `requires.bins` either in `metadata` itself or under their own name there. */
function programsIn(metadata: unknown): string[] | undefined {
  const holders = isRecord(metadata) ? [metadata, ...Object.values(metadata)].filter(isRecord) : []
  return listIn(
    holders.flatMap(({ requires }) => (isRecord(requires) ? requires.bins : [])),
    /[\s,]+/,
  )
}

export function namesIn(value: unknown): string[] | undefined {
  const pattern = /\([^()]*(?:\([^()]*\)[^()]*)*\)/.source
  // In a list, a space is part of a name such as `Azure MCP/search`.
  const space = Array.isArray(value) ? /\s+(?![^(),]{0,64}\/)/ : /\s+/
  return listIn(value, new RegExp(`${pattern}|${space.source}|[,，、[\\]"']+`))
}

/** A list, however it is written: as YAML, as `{name}` entries, or as one line. */
function listIn(value: unknown, separator: RegExp): string[] | undefined {
  const items = [value].flat().flatMap((item) => (isRecord(item) ? (item.name ?? Object.keys(item)) : item))
  const parts = items.flatMap((item) => (typeof item === 'string' ? item.split(separator) : []))
  const names = new Set(parts.map((part) => part.trim()).filter(Boolean))
  return names.size > 0 ? [...names] : undefined
}
