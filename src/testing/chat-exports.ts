/** 1 March 2024, in Unix seconds. */
export const EXPORT_START = 1_709_251_200

/** Its id, its parent's, its author, and its text or whole content, with any more fields. */
export type GptNode = [id: string, parent: string, role: string, content: string | object, more?: object]

/** A chat as ChatGPT exports it. Its messages are a minute apart, and the last is in view. */
export function chatGptChat(id: string, nodes: GptNode[], more: object = {}) {
  const mapping: Record<string, object> = { root: { id: 'root', message: null, parent: null } }
  for (const [index, [node, parent, role, given, fields]] of nodes.entries()) {
    const content = typeof given === 'string' ? { content_type: 'text', parts: [given] } : given
    const message = { id: node, author: { role }, create_time: EXPORT_START + index * 60, content, ...fields }
    mapping[node] = { id: node, parent, message }
  }
  const current_node = nodes.at(-1)?.[0]
  return {
    title: `About ${id}`,
    create_time: EXPORT_START,
    mapping,
    current_node,
    id,
    default_model_slug: 'gpt-4o',
    ...more,
  }
}

/** A chat in which the user and the model take turns. */
export const plainChat = (id: string, texts: string[]) =>
  chatGptChat(
    id,
    texts.map((text, at) => [`m${at}`, at ? `m${at - 1}` : 'root', at % 2 ? 'assistant' : 'user', text]),
  )
