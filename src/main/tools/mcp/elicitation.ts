import type { ElicitRequestFormParams, ElicitRequestParams, ElicitResult } from '@modelcontextprotocol/client'
import type { FormField, FormOption } from '../../../shared/contract/forms.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { Asker } from '../../base/tool.ts'

type Property = ElicitRequestFormParams['requestedSchema']['properties'][string]

/** Puts a server's question to the user of the chat whose call it is answering. */
export async function elicit(
  server: string,
  request: ElicitRequestParams,
  context: Asker,
  signal: AbortSignal,
): Promise<ElicitResult> {
  const { message } = request
  if (request.mode === 'url') {
    const url = URL.parse(request.url)
    if (!url || !/^https?:$/.test(url.protocol)) return { action: 'decline' }
    const title = phrase('mcp.elicit.page', { server })
    const link = { url: url.href, kind: 'page' } as const
    const { choice } = await context.ask({ title, subject: message, link, notes: [], choices: ['once', 'no'] }, signal)
    return { action: choice === 'once' ? 'accept' : 'decline' }
  }
  const { properties, required = [] } = request.requestedSchema
  const fields = Object.entries(properties).map(([name, property]) => fieldOf(name, property, required.includes(name)))
  const outcome = await context.askForm({ title: phrase('mcp.elicit.form', { server }), message, fields }, signal)
  return outcome.action === 'accept' ? { action: 'accept', content: outcome.values } : outcome
}

function fieldOf(name: string, property: Property, required: boolean): FormField {
  const { title, description } = property
  const base = { name, label: title || name, description, required, default: property.default }
  if (property.type === 'boolean') return { ...base, kind: 'boolean' }
  if (property.type === 'array') {
    const { items, minItems: min, maxItems: max } = property
    const options = 'enum' in items ? plain(items.enum) : titled(items.anyOf)
    return { ...base, kind: 'choice', multiple: true, options, min, max }
  }
  if (property.type !== 'string') {
    return {
      ...base,
      kind: 'number',
      integer: property.type === 'integer',
      min: property.minimum,
      max: property.maximum,
    }
  }
  if ('oneOf' in property) return { ...base, kind: 'choice', options: titled(property.oneOf) }
  if ('enum' in property) {
    return { ...base, kind: 'choice', options: plain(property.enum, 'enumNames' in property ? property.enumNames : []) }
  }
  return { ...base, kind: 'text', format: property.format, min: property.minLength, max: property.maxLength }
}

const plain = (values: string[], labels: string[] = []): FormOption[] =>
  values.map((value, at) => ({ value, label: labels[at] }))

const titled = (options: { const: string; title: string }[]): FormOption[] =>
  options.map((option) => ({ value: option.const, label: option.title }))
