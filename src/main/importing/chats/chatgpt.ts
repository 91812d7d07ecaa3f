import { entriesOf, type Fields, fieldsOf, listOf, stringOf } from '../loose.ts'
import { type ExportedChat, type ExportedNode, fenced, leftOut, paragraphs, timeOf } from './exported-chat.ts'

/** ChatGPT marks citations with private-use characters, and formerly as `【3†source】`. */
const CITATION = /\uE200[^\uE200\uE201]*\uE201|【[^【】†]*†[^【】]*】|[\uE203\uE204\uE206]/g

export function readChatGpt(chat: Fields): ExportedChat {
  const nodes = entriesOf(chat.mapping).map(([id, { parent, message: given }]): ExportedNode => {
    const message = fieldsOf(given)
    return {
      id,
      parentId: stringOf(parent),
      role: fieldsOf(message.author).role === 'user' ? 'user' : 'assistant',
      createdAt: timeOf(message.create_time),
      model: stringOf(fieldsOf(message.metadata).model_slug) || stringOf(chat.default_model_slug),
      text: '',
      ...contentOf(message),
    }
  })
  return {
    product: 'ChatGPT',
    id: stringOf(chat.conversation_id) || stringOf(chat.id),
    title: stringOf(chat.title),
    createdAt: timeOf(chat.create_time),
    currentId: stringOf(chat.current_node),
    nodes,
  }
}

function contentOf(message: Fields): Partial<ExportedNode> {
  const { role } = fieldsOf(message.author)
  const content = fieldsOf(message.content)
  const metadata = fieldsOf(message.metadata)
  const recipient = stringOf(message.recipient) || 'all'
  if (role === 'system' || metadata.is_visually_hidden_from_conversation) return {}
  if (content.content_type === 'thoughts') {
    return { reasoning: paragraphs(listOf(content.thoughts).map((thought) => stringOf(fieldsOf(thought).content))) }
  }
  if (content.content_type === 'execution_output') return { text: fenced(stringOf(content.text)) }

  const parts = listOf(content.parts)
  const said = parts.map((part) => stringOf(part) || stringOf(fieldsOf(part).text))
  const text = paragraphs([...said, content.content_type === 'code' ? stringOf(content.text) : ''])
  if (role !== 'user' && recipient !== 'all') return { text: shownOfCall(recipient, text) }

  const named = listOf(metadata.attachments).map((file) => stringOf(fieldsOf(file).name))
  const pictures = parts.filter((part) => fieldsOf(part).content_type === 'image_asset_pointer')
  const files = named.length > 0 ? named : pictures.map(() => 'image')
  // A tool's text, such as a page that it fetched, was never shown.
  const shown = role === 'tool' ? '' : content.content_type === 'code' ? fenced(text) : withLinks(text, metadata)
  return { text: paragraphs([shown, ...files.map(leftOut)]), filesLeftOut: files.length }
}

/** Of the calls to tools, the user saw the code that was run and the documents written in the canvas. */
function shownOfCall(tool: string, text: string): string {
  if (tool.startsWith('python')) return fenced(text, 'python')
  if (!/^canmore\.(create|update)_textdoc$/.test(tool)) return ''
  try {
    const { type, content, updates } = fieldsOf(JSON.parse(text))
    const texts = [content, ...listOf(updates).map((update) => fieldsOf(update).replacement)]
    return paragraphs(texts.map((one) => fenced(stringOf(one), stringOf(type).split('/')[1])))
  } catch {
    return fenced(text)
  }
}

function withLinks(text: string, metadata: Fields): string {
  const links = new Map(
    listOf(metadata.content_references)
      .map(fieldsOf)
      .map((one) => [one.matched_text, one.alt]),
  )
  return text.replace(CITATION, (mark) => stringOf(links.get(mark)))
}
