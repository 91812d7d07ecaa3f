import { type Fields, fieldsOf, listOf, stringOf } from '../loose.ts'
import { type ExportedChat, type ExportedNode, fenced, leftOut, paragraphs, timeOf } from './exported-chat.ts'

export function readClaude(chat: Fields): ExportedChat {
  const messages = listOf(chat.chat_messages).map(fieldsOf)
  const idAt = (index: number): string => stringOf(messages[index]?.uuid) || `#${index}`
  const nodes = messages.map((message, index): ExportedNode => {
    const blocks = listOf(message.content).map(fieldsOf)
    const documents = listOf(message.attachments)
      .map(fieldsOf)
      .map((file) => ({ name: stringOf(file.file_name), text: stringOf(file.extracted_content) }))
    const held = documents.filter(({ text }) => text && message.sender === 'human')
    const names = [...documents.map(({ name }) => name), ...listOf(message.files).map(nameOf)]
    const missing = [...new Set(names)].filter((name) => !held.some((document) => document.name === name))
    // Where there are blocks, `text` repeats them, with the thinking mixed in.
    const said = blocks.length > 0 ? blocks.map(shownOf) : [stringOf(message.text)]
    return {
      id: idAt(index),
      // Older exports have no branches.
      parentId: stringOf(message.parent_message_uuid) || idAt(index - 1),
      role: message.sender === 'human' ? 'user' : 'assistant',
      createdAt: timeOf(message.created_at),
      model: stringOf(chat.model),
      text: paragraphs([...said, ...missing.map(leftOut)]),
      reasoning: paragraphs(blocks.map(({ thinking }) => stringOf(thinking))),
      documents: held.map(({ name, text }) => ({ name: name || 'pasted.txt', text })),
      filesLeftOut: missing.length,
    }
  })
  return {
    product: 'Claude',
    id: stringOf(chat.uuid),
    title: stringOf(chat.name),
    createdAt: timeOf(chat.created_at),
    currentId: stringOf(chat.current_leaf_message_uuid),
    nodes,
  }
}

const nameOf = (file: unknown): string => stringOf(fieldsOf(file).file_name)

/** Of the calls to tools, those that wrote an artifact or a file hold something that the user asked for. */
function shownOf(block: Fields): string {
  if (block.type === 'text' || block.type === 'voice_note') return stringOf(block.text)
  if (block.type !== 'tool_use' || !['artifacts', 'create_file'].includes(stringOf(block.name))) return ''
  const { title, path, language, content, file_text, new_str } = fieldsOf(block.input)
  const code = fenced(stringOf(content ?? file_text ?? new_str), stringOf(language))
  return code && paragraphs([stringOf(title ?? path), code])
}
