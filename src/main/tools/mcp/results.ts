import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import type { Image, ToolResult } from '../../base/tool.ts'
import { readDocument } from '../../documents/read-document.ts'

export async function resultOf({ content, structuredContent, isError }: CallToolResult): Promise<ToolResult> {
  const texts: string[] = []
  const images: Image[] = []
  for (const part of content) {
    if (part.type === 'text') texts.push(part.text)
    else if (part.type === 'resource_link') texts.push(`[Resource ${part.name}: ${part.uri}]`)
    else if (part.type === 'resource') {
      texts.push('text' in part.resource ? part.resource.text : `[Binary resource ${part.resource.uri}]`)
    } else {
      const image = part.type === 'image' ? await imageIn(part.data) : undefined
      if (image) images.push(image)
      texts.push(image ? '[Image]' : `[${part.mimeType} content, which cannot be shown]`)
    }
  }
  const text = texts.join('\n') || (structuredContent ? JSON.stringify(structuredContent) : '(no output)')
  return { text, isError, ...(images.length > 0 && { images }) }
}

/** An image that providers would reject must not get into the chat, where it would fail every later request. */
async function imageIn(base64: string): Promise<Image | undefined> {
  const document = await readDocument('image.png', Buffer.from(base64, 'base64')).catch(() => undefined)
  return document && 'image' in document ? document.image : undefined
}
