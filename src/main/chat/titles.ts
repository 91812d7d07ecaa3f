import type { Draft } from '../../shared/contract/chats.ts'
import type { StoredChat } from '../storage/chat-rows.ts'
import type { StoredMessage } from '../storage/stored-message.ts'
import { clipToTokens } from '../text/tokens.ts'
import type { Usage } from '../models/service.ts'
import type { Hub } from './hub.ts'
import { addToTotals } from './usage.ts'

const TITLE_TOKENS = 16
const SAMPLE_TOKENS = 250
const INSTRUCTIONS = 'Give this chat a title of at most six words, in the language of its user. Write only the title.'

/** The start of the first message, which serves until the model has named the chat. */
export function provisionalTitle({ text, attachments }: Draft): Partial<StoredChat> {
  return { title: oneLine(text.trim() || (attachments[0]?.name ?? '')), provisionalTitle: true }
}

function oneLine(text: string): string {
  const line = text.slice(0, 500).replace(/[\s\p{Cc}]+/gu, ' ')
  const clipped = clipToTokens(line, TITLE_TOKENS)
  return (clipped === line ? line : `${clipped.trimEnd()}…`).toWellFormed()
}

/** Asks the model for a title in the background, once. A process that exits after one turn does not wait for one. */
export function nameChat(hub: Hub, chatId: string, firstTurn: StoredMessage[]): void {
  const { deps, store } = hub
  const chat = store.chats.get(chatId)
  const request = firstTurn.find((message) => message.role === 'user')
  const reply = firstTurn.findLast((message) => message.role === 'assistant')
  if (!deps.watching || !chat.provisionalTitle || !request || !reply) return
  store.chats.update(chatId, { provisionalTitle: undefined })

  const content = `User: ${clipToTokens(request.content, SAMPLE_TOKENS)}\n\nAgent: ${clipToTokens(reply.content, SAMPLE_TOKENS)}`
  const count = (usage?: Usage) => addToTotals(store.chats, chatId, usage)
  const ask = async () => {
    const model = await deps.models.get(reply.model)
    const { message, finish, usage } = await model.complete(
      { system: INSTRUCTIONS, messages: [{ role: 'user', content }], tools: [] },
      { signal: deps.closing, onProbe: count },
    )
    count(usage)
    const title = oneLine(
      message.content
        .trim()
        .split('\n')[0]
        ?.replace(/^[#*"“「\s]*(?:(?:User|Title|标题)[:：][*"“「\s]*)?|[*"”」.。\s]+$/g, '') ?? '',
    )
    const now = store.chats.get(chatId)
    // The user may have renamed it meanwhile.
    if (!title || finish !== 'stop' || now.title !== chat.title) return
    store.chats.update(chatId, { title })
    hub.announce(chatId)
  }
  ask().catch((error) => deps.closing.aborted || deps.log.error('Naming a chat failed', error))
}
