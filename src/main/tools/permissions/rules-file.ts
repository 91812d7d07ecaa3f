import { isAbsolute, win32 } from 'node:path'
import { type Document, isSeq, parseDocument } from 'yaml'
import { z } from 'zod'
import { RULE_KINDS, type Rule } from '../../../shared/contract/tools.ts'
import { fail, messageOf } from '../../../shared/errors.ts'
import { checked } from '../../text/schema-problems.ts'
import { PERMISSIONS } from '../../agents/paths.ts'
import { HOST_RULE } from '../web/host-rules.ts'

const MAX_PERMISSIONS_CHARS = 1_000_000

const text = z.string().trim().min(1)
// An agent may move between systems, so either kind of full path is accepted.
const path = text.refine(
  (value) => isAbsolute(value) || win32.isAbsolute(value) || /^~($|[/\\])/.test(value),
  'give a full path, or one that starts with ~',
)
const host = text.toLowerCase().regex(HOST_RULE, 'give a host such as example.com, *.example.com or 127.0.0.1:3000')

const fileSchema = z.strictObject({
  trusted_folders: z.array(path).nullish(),
  read: z.array(path).nullish(),
  write: z.array(path).nullish(),
  commands: z.array(text).nullish(),
  unsandboxed: z.array(z.strictObject({ command: text, folder: path.optional() })).nullish(),
  hosts: z.array(host).nullish(),
  mcp: z.array(text.regex(/^[^/]+\/./, 'give server/tool, or server/*')).nullish(),
})

/** The rules in the text of `tools/permissions.yaml`. Throws an error that names what is wrong with it. */
export function parsePermissions(source: string): Rule[] {
  return rulesIn(documentOf(source))
}

/** The file's text with one more rule. Comments stay. */
export function withRule(source: string, rule: Rule): string {
  const document = documentOf(source)
  if (rulesIn(document).some((other) => isSameRule(other, rule))) return source
  const list = document.get(rule.kind)
  const entry = rule.kind === 'unsandboxed' ? { command: rule.value, folder: rule.folder } : rule.value
  if (isSeq(list)) {
    list.flow = false
    list.add(document.createNode(entry))
  } else {
    if (!document.toJS()) document.contents = document.createNode({})
    document.set(rule.kind, document.createNode([entry]))
  }
  return document.toString({ lineWidth: 0 })
}

export function withoutRules(source: string, isUnwanted: (rule: Rule) => boolean): string {
  const document = documentOf(source)
  const rules = rulesIn(document)
  for (const kind of RULE_KINDS) {
    const list = document.get(kind)
    const unwanted = rules.filter((rule) => rule.kind === kind).map(isUnwanted)
    if (isSeq(list)) list.items = list.items.filter((_, index) => !unwanted[index])
  }
  return rules.some(isUnwanted) ? document.toString({ lineWidth: 0 }) : source
}

export function isSameRule(one: Rule, other: Rule): boolean {
  return one.kind === other.kind && one.value === other.value && one.folder === other.folder
}

function documentOf(source: string): Document {
  if (source.length > MAX_PERMISSIONS_CHARS) throw invalid(`it is longer than ${MAX_PERMISSIONS_CHARS} characters`)
  const document = parseDocument(source.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n'))
  if (document.errors[0]) throw invalid(document.errors[0].message.replace(/:\n.*/s, ''))
  return document
}

function rulesIn(document: Document): Rule[] {
  let data: unknown
  try {
    data = document.toJS()
  } catch (error) {
    throw invalid(messageOf(error))
  }
  const rules = checked(fileSchema, data ?? {}, invalid)
  return RULE_KINDS.flatMap((kind) =>
    (rules[kind] ?? []).map((entry) =>
      typeof entry === 'string' ? { kind, value: entry } : { kind, value: entry.command, folder: entry.folder },
    ),
  )
}

function invalid(problems: string): Error {
  return fail('invalid', 'tools.errors.badFile', { file: PERMISSIONS, problems })
}
