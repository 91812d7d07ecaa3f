import type { Image } from '../base/tool.ts'
import type { ModelMessage } from './service.ts'

export function imagesSentWith(message: ModelMessage): Image[] {
  return (message.role !== 'assistant' && message.images) || []
}

export function dataUrl({ mediaType, base64 }: Image): string {
  return `data:${mediaType};base64,${base64}`
}
