import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Message } from '../../shared/contract/chats.ts'
import { isInside } from '../base/paths.ts'
import type { Hub } from './hub.ts'

/** A file's card holds its whole path, and the scratch folder moves when a backup is restored in another home. */
export function withPresentPath(hub: Hub, chatId: string, message: Message): Message {
  if (!('card' in message) || message.card?.kind !== 'file') return message
  const { card } = message
  const names = card.path.split(/[\\/]/)
  const at = names.findIndex(
    (name, index) => name === chatId && names[index - 1] === basename(hub.deps.home.workspaces),
  )
  if (at < 0) return message
  const path = join(hub.scratchDir(chatId), ...names.slice(at + 1))
  // The working folder may be named like a scratch folder by chance.
  const { cwd } = hub.store.chats.get(chatId)
  return existsSync(path) && !(cwd && isInside(card.path, cwd)) ? { ...message, card: { ...card, path } } : message
}
