import { splitLines } from '../../../shared/lines.ts'
import { textOf } from '../../text/decode.ts'
import { bytesIn, revert, stateAt } from '../restore/revert.ts'
import { isSame, type State, type Step } from '../state.ts'
import type { Contents } from '../store/contents.ts'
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
    const guidance = group.at(-1)?.guidance ?? at
    const { state, problem } = revert(contents, at, current, steps)
    const isInstructionsMadeByTurn = guidance === at && !steps[0]?.before
    const reviewed = problem === 'conflict' && isInstructionsMadeByTurn ? usersLines(contents, state, steps) : state
    if (!isSame(current, reviewed)) held.push({ path: at, guidance, changes: group, reviewed })
  }
  contents.flush()
  return held
}

/** A file that a turn made has no earlier version to merge with. The user's part is the lines that no turn wrote. */
function usersLines(contents: Contents, file: State | undefined, steps: Step[]): State | undefined {
  const linesOf = (state: State | undefined): string[] => splitLines(textOf(bytesIn(contents, state)) ?? '')
  const writtenIn = ({ before, after }: Step): string[] => {
    const earlier = new Set(linesOf(before).map((line) => line.trim()))
    return linesOf(after).flatMap((line) => (line.trim() && !earlier.has(line.trim()) ? line.trim() : []))
  }
  const written = new Set(steps.flatMap(writtenIn))
  const lines = linesOf(file)
  const own = lines.filter((line) => !written.has(line.trim()))
  if (file?.kind !== 'file' || own.length === lines.length) return file
  const bytes = Buffer.from(own.join(''))
  return { ...file, size: bytes.length, content: contents.add(bytes), ctime: undefined }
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
