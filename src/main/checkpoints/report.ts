import { firstFew } from '../text/first-few.ts'
import { nameOf } from './disk.ts'
import { groupsOf } from './listing.ts'
import type { Store } from './store/store.ts'

const NAMED_FILES = 30

/** Tells the model which of its changes the user has undone or redone since it last heard. */
export function deliverUndos({ queries, turns, deps }: Store, chatId: string, deliver: (text: string) => void): void {
  const untold = turns.changes('undone != told AND chat_id = ?', chatId)
  for (const turnId of new Set(untold.map((change) => change.turnId))) {
    const { folder, replyId } = turns.get(turnId)
    // A model that is not shown the turn has nothing to unlearn. It is told if that branch comes back into view.
    if (!deps.isInView(chatId, replyId)) continue
    const groups = [...groupsOf(turns.changes('turn_id = ?', turnId))]
    const names = (undone: boolean): string => {
      const paths = groups.filter(([, group]) => group.some((one) => one.undone === undone && one.told !== undone))
      const named = paths.map(([path]) => JSON.stringify(nameOf(path, folder)))
      return firstFew(named, NAMED_FILES)
    }
    const [undone, redone] = [names(true), names(false)]
    const sentences = [
      undone &&
        `The user undid the changes that you made in an earlier turn to ${undone}. Do not make them again unless asked.`,
      redone && `The user brought back the changes of yours that they had undone in ${redone}.`,
    ].filter(Boolean)
    if (sentences.length > 0) deliver(`${sentences.join(' ')} Read a file again before you rely on it.`)
    queries.run('UPDATE changes SET told = undone WHERE turn_id = ? AND undone != told', turnId)
  }
}
