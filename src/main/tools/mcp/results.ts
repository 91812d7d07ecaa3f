import { isDeepStrictEqual } from 'node:util'
import type { CallToolResult, ContentBlock, ReadResourceResult } from '@modelcontextprotocol/client'
import { messageOf } from '../../../shared/errors.ts'
import { parseJson } from '../../../shared/json.ts'
import type { Image, ToolResult } from '../../base/tool.ts'
import { readDocument } from '../../documents/read-document.ts'

export interface Content {
  text: string
  images: Image[]
}

export async function resultOf(result: CallToolResult): Promise<ToolResult> {
  const { content, structuredContent, isError, _meta, ...others } = result
  const { text, images } = await contentOf(content)
  // Some servers put their answer in fields of their own.
  const data = structuredContent ?? (!text && Object.keys(others).length > 0 ? others : undefined)
  const isNew = data !== undefined && !content.some((part) => part.type === 'text' && repeats(part.text, data))
  const whole = [text, isNew ? JSON.stringify(data) : ''].filter(Boolean).join('\n')
  return { text: whole || '(no output)', isError, ...(images.length > 0 && { images }) }
}

/** Servers are asked to send their structured result as text too. Many send `{ result: text }` beside the text. */
function repeats(text: string, data: unknown): boolean {
  const [only, ...others] = Object.values(data ?? {})
  const forms = others.length === 0 ? [data, only] : [data]
  const parsed = parseJson(text)
  return forms.includes(text) || (parsed !== undefined && forms.some((form) => isDeepStrictEqual(parsed, form)))
}

export async function contentOf(parts: ContentBlock[]): Promise<Content> {
  const read: (string | Image)[] = []
  for (const part of parts) read.push(await readPart(part))
  return {
    text: read.map((part) => (typeof part === 'string' ? part : '[Image]')).join('\n'),
    images: read.filter((part) => typeof part !== 'string'),
  }
}

async function readPart(part: ContentBlock): Promise<string | Image> {
  if (part.type === 'text') return part.text
  if (part.type === 'resource_link') return `[Resource ${part.name}: ${part.uri}]`
  if (part.type === 'resource') return readResource(part.resource)
  const unshown = `[${part.mimeType} content, which cannot be shown]`
  // An image that providers would reject must not get into the chat, where it would fail every later request.
  return part.type === 'image' ? readBytes('image.png', part.data).catch(() => unshown) : unshown
}

async function readResource(resource: ReadResourceResult['contents'][number]): Promise<string | Image> {
  if ('text' in resource) return resource.text
  const { uri, mimeType, blob } = resource
  const [, extension] = /^(?:image\/|application\/(?=pdf))(\w+)/.exec(mimeType ?? '') ?? []
  const name = extension ? `resource.${extension}` : (uri.split('/').at(-1) ?? uri)
  return readBytes(name, blob).catch((error) => `[Resource ${uri}: ${messageOf(error)}]`)
}

async function readBytes(name: string, base64: string): Promise<string | Image> {
  const document = await readDocument(name, Buffer.from(base64, 'base64'))
  return 'image' in document ? document.image : document.text
}
