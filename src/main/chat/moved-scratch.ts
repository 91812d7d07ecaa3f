import type { Message } from '../../shared/contract/chats.ts'
import { isInside } from '../base/paths.ts'
import { presentScratchPath } from '../base/scratch-path.ts'
import type { Hub } from './hub.ts'

/** The message, with its card of a scratch file pointing into this home. */
export function withPresentPath({ deps, store }: Hub, chatId: string, message: Message): Message {
  if (!('card' in message) || message.card?.kind !== 'file') return message
  const { card } = message
  const path = presentScratchPath(deps.home.workspaces, chatId, card.path)
  if (path === card.path) return message
  // The working folder may be named like a scratch folder by chance.
  const { cwd } = store.chats.get(chatId)
  return cwd && isInside(card.path, cwd) ? message : { ...message, card: { ...card, path } }
}
