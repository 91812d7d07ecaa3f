import type { Draft } from '../../../shared/contract/chats.ts'
import { type DraftKeeper, keepDraft } from './draft.ts'

export interface DraftLease {
  /** The chat's keeper. `stored` is used only if it has none yet. */
  keeper(stored: Draft, ensureChat: () => Promise<unknown>): DraftKeeper
  /** If the draft cannot be saved, this throws, and the keeper stays for the next lease. */
  release(): Promise<void>
}

const held = new Map<string, { leases: number; keeper?: DraftKeeper }>()

/**
 * Gives every opening of a chat the same keeper, until all of them are released and it has saved. A file may still be
 * being read when its chat is left and opened again, and two keepers would overwrite each other. Take the lease before
 * reading the stored draft.
 */
export function leaseDraft(chatId: string): DraftLease {
  const entry = held.get(chatId) ?? { leases: 0 }
  held.set(chatId, entry)
  entry.leases++
  return {
    keeper: (stored, ensureChat) => (entry.keeper ??= keepDraft(chatId, stored, ensureChat)),
    async release() {
      try {
        await entry.keeper?.flush()
      } finally {
        entry.leases--
      }
      if (entry.leases === 0) held.delete(chatId)
    },
  }
}
