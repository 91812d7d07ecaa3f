import { stateAt, revert } from '../restore/revert.ts'
import { isSame, type State } from '../state.ts'
import type { Store } from '../store/store.ts'
import { type Change, stepsInForce, UNREVIEWED } from '../store/turns.ts'

/** A file that turns have changed, and what it would be without those changes. */
export interface Held {
  path: string
  guidance: string
  changes: Change[]
  reviewed: State | undefined
}

/**
 * The guidance that differs from what the owner has kept. A chat's own changes are left in for it, and the user's
 * edits for everyone, even where they clash with what is taken out. Call it while holding the store.
 */
export async function heldBack(store: Store, chatId?: string, path?: string): Promise<Held[]> {
  const { contents, turns } = store
  const changes = turns.changes(
    `${UNREVIEWED} AND chat_id IS NOT ? AND path = ifnull(?, path)`,
    chatId ?? null,
    path ?? null,
  )
  const held: Held[] = []
  for (const [at, group] of Map.groupBy(changes, (change) => change.path)) {
    const steps = group.flatMap(stepsInForce)
    const current = await stateAt(contents, at, steps.at(-1)?.after)
    const { state: reviewed } = revert(contents, at, current, steps)
    if (!isSame(current, reviewed))
      held.push({ path: at, guidance: group.at(-1)?.guidance ?? at, changes: group, reviewed })
  }
  contents.flush()
  return held
}

export function keep({ queries, turns, deps }: Store, turnId: string): void {
  turns.get(turnId)
  queries.run(`UPDATE changes SET guidance = NULL WHERE turn_id = ? AND ${UNREVIEWED}`, turnId)
  deps.events.emit('checkpoints.changed', undefined)
}

/** Lets go of changes of which nothing is left on disk, among the turns that `where` selects. */
export async function releaseMoot(store: Store, where: string, ...values: unknown[]): Promise<void> {
  const candidates = store.turns.changes(`${UNREVIEWED} AND ${where}`, ...values)
  if (candidates.length === 0) return
  const held = new Set((await heldBack(store)).map(({ path }) => path))
  for (const change of candidates) if (!held.has(change.path)) store.turns.save({ ...change, guidance: undefined })
}
