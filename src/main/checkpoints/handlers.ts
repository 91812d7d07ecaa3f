import { checkpointMethods, MAX_LISTED_FILES, type TurnChanges } from '../../shared/contract/checkpoints.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import type { CheckpointsDeps } from './deps.ts'
import { diffOf } from './diff.ts'
import { describe, filesOf } from './listing.ts'
import { forget, prune } from './prune.ts'
import { saveCopies } from './restore/copies.ts'
import { recover, restore } from './restore/restore.ts'
import { heldBack, keep } from './review/held.ts'
import { isPruningDue, type Store } from './store/store.ts'
import { type Change, type Turn, UNREVIEWED } from './store/turns.ts'

export const methods = checkpointMethods

export function createHandlers(deps: CheckpointsDeps): Handlers<typeof methods> {
  const { store, isEmpty } = deps.checkpoints

  async function list(find: (store: Store) => Turn[], maxFiles: number): Promise<TurnChanges[]> {
    if (isEmpty()) return []
    await recover(store())
    const found = find(store()).map((turn) => ({ turn, changes: store().turns.changes('turn_id = ?', turn.id) }))
    const mayWait = ({ guidance, undone }: Change): boolean => guidance !== undefined && !undone
    const isAnyWaiting = found.some(({ changes }) => changes.some(mayWait))
    const held = new Set((isAnyWaiting ? await store().holding(() => heldBack(store())) : []).map(({ path }) => path))
    const isWaiting = (change: Change): boolean => mayWait(change) && held.has(change.path)
    return found
      .filter(({ changes }) => changes.length > 0)
      .map(({ turn, changes }) => describe(turn, filesOf(turn, changes, isWaiting), maxFiles))
  }

  return {
    turns({ chatId, replyIds, maxFiles }) {
      const id = deps.chatIdOf(chatId)
      const isWanted = ({ replyId }: Turn): boolean => replyIds?.includes(replyId) ?? true
      return list(({ turns }) => turns.find('chat_id = ?', id).filter(isWanted), maxFiles)
    },
    turnsFrom({ chatId, messageId, maxFiles }) {
      const id = deps.chatIdOf(chatId)
      const from = deps.requestAt(id, messageId)
      const isInView = ({ replyId, background }: Turn): boolean => !background && deps.isInView(id, replyId)
      return list(({ turns }) => turns.find('chat_id = ? AND message_id >= ?', id, from).filter(isInView), maxFiles)
    },
    diff: ({ turnId, path }) => store().holding(() => diffOf(store(), turnId, path)),

    undo: ({ turnId, paths }) => restore(store(), turnId, 'undo', paths),
    redo: ({ turnId, paths }) => restore(store(), turnId, 'redo', paths),
    saveCopies: ({ turnId, path }) => store().holding(() => saveCopies(store(), turnId, path)),

    async waiting() {
      const where = `id IN (SELECT turn_id FROM changes WHERE ${UNREVIEWED})`
      const found = await list(({ turns }) => turns.find(where), MAX_LISTED_FILES)
      return found
        .filter(({ counts }) => counts.waiting > 0)
        .map((turn) => ({ ...turn, files: turn.files.filter(({ waiting }) => waiting) }))
    },
    keep: ({ turnId }) => keep(store(), turnId),

    async usage() {
      if (isPruningDue(store(), { mayHaveGrown: true })) await store().track(prune(store()))
      const [turns = 0] = store().queries.column<number>('SELECT count(*) FROM turns')
      return { bytes: store().usedBytes(), budgetBytes: store().budget().total, turns }
    },
    clear: () => store().track(forget(store())),
  }
}
