import { createStore, type StoreApi } from 'zustand'
import type { Chat, ChatEvents, Message, MessagePage } from '../../../shared/contract/chats.ts'
import { api, onEvent } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { EMPTY_VIEW, type Hit, type View, withDelta, withMessage } from './view.ts'

const PAGE = 60
/** A chat that grows past this while it is open lets go of its oldest messages. */
const MAX_HELD = 400

export interface FollowedChat {
  store: StoreApi<View>
  /** Shows the end of the chat, or the messages around one. */
  open(hit?: Hit): Promise<void>
  loadMore(side: 'older' | 'newer'): Promise<void>
  /** Call only while the end is in view. */
  forgetOldest(): void
  setChat(chat: Chat): void
  close(): void
}

interface PageRequest {
  /** The messages that came while it was under way. */
  missed: Message[]
  isOpening: boolean
  /** The chat was rewritten meanwhile, so the page must be asked for again. */
  isStale?: boolean
}

/** Mirrors one chat from the core's events. However many of them come, the store changes once a frame. */
export function followChat(chatId: string): FollowedChat {
  const store = createStore<View>(() => EMPTY_VIEW)
  let view = EMPTY_VIEW
  let frame: number | undefined
  /** The latest request for a page, until it ends. The replies to earlier ones are dropped. */
  let request: PageRequest | undefined

  function publish(next: View, shifted = false): void {
    if (frame !== undefined) cancelAnimationFrame(frame)
    frame = undefined
    view = { ...next, shifted }
    store.setState(view, true)
  }

  function update(next: View): void {
    view = next
    frame ??= requestAnimationFrame(() => publish(view))
  }

  async function loadPage(
    where: Omit<Parameters<typeof api.chats.messages>[0], 'chatId'>,
    merge: (page: MessagePage) => Partial<View>,
  ): Promise<void> {
    const mine: PageRequest = (request = { missed: [], isOpening: 'around' in where })
    const page = await api.chats.messages({ chatId, limit: PAGE, ...where }).catch((error: unknown) => {
      if (request === mine) request = undefined
      throw error
    })
    if (request !== mine) return
    if (mine.isStale) return loadPage(where, merge)
    request = undefined
    const { messages } = mine.missed.reduce(withMessage, { ...view, ...merge(page) })
    publish({ ...view, ...merge(page), messages }, where.before !== undefined)
  }

  function open({ messageId, match, depth }: Hit = {}): Promise<void> {
    return loadPage({ around: messageId }, (page) => ({
      ...page,
      opening: { count: view.opening.count + 1, messageId, match, depth },
    }))
  }

  /** Reads the same stretch again, so that the reader keeps their place. */
  async function reload(): Promise<void> {
    if (request?.isOpening) {
      request.isStale = true
      return
    }
    const [first] = view.messages
    if (!first) return open()
    const where = { after: view.hasOlder ? first.id - 1 : 0, limit: Math.min(1000, view.messages.length + PAGE) }
    await loadPage(where, (page) => ({ ...page, hasOlder: view.hasOlder }))
    // The branch now in view may end before that stretch.
    if (view.messages.length === 0 && !request) await open()
  }

  async function loadMore(side: 'older' | 'newer'): Promise<void> {
    if (request || !(side === 'older' ? view.hasOlder : view.hasNewer)) return
    await attempt(() =>
      side === 'older'
        ? loadPage({ before: view.messages[0]?.id }, ({ messages, hasOlder }) => ({
            messages: [...messages, ...view.messages],
            hasOlder,
          }))
        : loadPage({ after: view.messages.at(-1)?.id }, ({ messages, hasNewer }) => ({
            messages: [...view.messages, ...messages],
            hasNewer,
          })),
    )
  }

  function on<Name extends Exclude<keyof ChatEvents, 'chats.changed'>>(
    name: Name,
    listener: (payload: ChatEvents[Name]) => unknown,
  ): () => void {
    return onEvent(name, (payload) => payload.chatId === chatId && listener(payload as ChatEvents[Name]))
  }

  const stops = [
    onEvent('chats.changed', (chat) => chat.id === chatId && update({ ...view, chat, turn: chat.turn })),
    on('chats.turn', ({ turn }) => update({ ...view, turn })),
    on('chats.delta', (delta) => update(withDelta(view, delta))),
    on('chats.round', ({ context }) => update({ ...view, chat: view.chat && { ...view.chat, context } })),
    on('chats.reset', () => attempt(reload)),
    on('chats.message', ({ message }) => {
      request?.missed.push(message)
      update(withMessage(view, message))
    }),
  ]

  return {
    store,
    open,
    loadMore,
    forgetOldest() {
      if (view.messages.length <= MAX_HELD || request) return
      publish({ ...view, messages: view.messages.slice(-MAX_HELD / 2), hasOlder: true }, true)
    },
    setChat: (chat) => publish({ ...view, chat, turn: chat.turn }),
    close() {
      for (const stop of stops) stop()
    },
  }
}
