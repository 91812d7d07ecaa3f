import { hash } from 'node:crypto'
import { shortLine } from '../../../shared/shorten.ts'
import type { Image, ToolSpec } from '../../base/tool.ts'
import { imagesSentWith } from '../images.ts'
import { allTools, toolsAddedBy } from '../late-tools.ts'
import type { LeftOut, ModelMessage, ModelRequest } from '../service.ts'

const EXCERPT_CHARS = 60
const FIELD = 'field:'
const TEXT_STAND_IN = '[This text was left out: the provider refused it.]'
const IMAGE_STAND_IN = '\n[An image was left out: it could not be sent to you. Say so.]'

/** Something that a request can go without. */
export interface Part {
  /** Made from its content, so that it is found again in later requests. */
  key: string
  what: LeftOut
  /** Whether it came with or after the last reply, and so may never have been accepted. */
  isNew: boolean
  /** Of a message's text. */
  chars?: number
  /** It is looked for like the others, but only so that the failure can name it. */
  isPrinciple?: boolean
}

/** The parts of a request, newest first within each kind. The message that it answers is none: all else serves that. */
export function partsOf(request: ModelRequest): Part[] {
  const { messages, system } = request
  const principles = new Set(request.principles?.trim().split('\n\n'))
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant')
  const parts: Part[] = []
  for (const paragraph of system.split('\n\n').filter((text) => text.trim())) {
    parts.push({
      key: keyOf('system', paragraph),
      what: { kind: 'instructions', excerpt: shortLine(paragraph, EXCERPT_CHARS) },
      isNew: false,
      isPrinciple: principles.has(paragraph),
    })
  }
  for (const tool of allTools(request))
    parts.push({ key: toolKey(tool), what: { kind: 'tool', name: tool.name }, isNew: false })
  messages.forEach((message, index) => {
    const isNew = index >= lastReply
    if (!isQuestion(messages, index)) {
      parts.push({
        key: textKey(message),
        what: { kind: 'text', excerpt: shortLine(textOf(message), EXCERPT_CHARS) },
        isNew,
        chars: textOf(message).length,
      })
    }
    for (const image of imagesSentWith(message))
      parts.push({ key: imageKey(image), what: { kind: 'image', id: image.id }, isNew })
  })
  const seen = new Set<string>()
  return parts.reverse().filter(({ key }) => !seen.has(key) && seen.add(key))
}

/** A refused effort says nothing about the other efforts. */
export function fieldPart(name: string, { effort }: ModelRequest): Part {
  const key = FIELD + name + (name === 'reasoning_effort' ? `:${effort}` : '')
  return { key, what: { kind: 'field', name }, isNew: true }
}

/** The fields among some keys that bear on this request. */
export function fieldsIn(keys: Iterable<string>, request: ModelRequest): Part[] {
  return [...keys].flatMap((key) => {
    const part = key.startsWith(FIELD) && fieldPart(key.split(':')[1] ?? '', request)
    return part && part.key === key ? [part] : []
  })
}

/** The request without the parts that have these keys. The model is told where something is missing. */
export function withoutParts(request: ModelRequest, keys: ReadonlySet<string>): ModelRequest {
  const kept = (tools: ToolSpec[]): ToolSpec[] => tools.filter((tool) => !keys.has(toolKey(tool)))
  const messages = request.messages.map((message, index): ModelMessage => {
    const isLeftOut = keys.has(textKey(message)) && !isQuestion(request.messages, index)
    if (message.role === 'assistant') {
      if (!isLeftOut) return message
      const toolCalls = message.toolCalls.map((call) => ({ ...call, arguments: '{}' }))
      return { role: 'assistant', content: TEXT_STAND_IN, toolCalls }
    }
    const images = message.images?.filter((image) => !keys.has(imageKey(image)))
    const content =
      (isLeftOut ? TEXT_STAND_IN : message.content) + (images?.length === message.images?.length ? '' : IMAGE_STAND_IN)
    return { ...message, content, images, addsTools: kept(toolsAddedBy(message)) }
  })
  const paragraphs = request.system.split('\n\n').filter((paragraph) => !keys.has(keyOf('system', paragraph)))
  return { ...request, system: paragraphs.join('\n\n'), messages, tools: kept(request.tools) }
}

/** The request's instructions, tools and fields, with a greeting in place of its messages. */
export function withoutChat(request: ModelRequest): ModelRequest {
  return { ...request, messages: [{ role: 'user', content: 'Hi', addsTools: request.messages.flatMap(toolsAddedBy) }] }
}

function isQuestion(messages: ModelMessage[], index: number): boolean {
  return index === messages.length - 1 && messages[index]?.role === 'user'
}

export function textOf(message: ModelMessage): string {
  if (message.role !== 'assistant') return message.content
  return [message.content, ...message.toolCalls.map((call) => `${call.name} ${call.arguments}`)].join(' ')
}

const textKey = (message: ModelMessage): string => keyOf(message.role, textOf(message))
const toolKey = ({ name, description, parameters }: ToolSpec): string =>
  keyOf('spec', JSON.stringify([name, description, parameters]))
const imageKey = ({ id, base64 }: Image): string => keyOf('image', id ?? base64)

function keyOf(kind: string, content: string): string {
  return `${kind}:${hash('sha256', content, 'base64url').slice(0, 11)}`
}
