import { textOf } from '../../text/decode.ts'
import { bytesIn, revert, stateAt } from '../restore/revert.ts'
import { isSame, type State, type Step } from '../state.ts'
import type { Contents } from '../store/contents.ts'
import type { Store } from '../store/store.ts'
import { type Change, stepsInForce, UNREVIEWED } from '../store/turns.ts'
import { withoutChange } from './without-change.ts'

/** A file that turns have changed, and what it would be without those changes. */
export interface Held {
  path: string
  guidance: string
  changes: Change[]
  reviewed: State | undefined
}

/**
 * The guidance that differs from what the owner has kept. A chat's own changes are left in for it, and the user's
 * edits for everyone, unless they clash with a change to a skill. Call it while holding the store.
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
    const reviewed = steps.reduceRight(
      (state, step) => withoutStep(contents, { path: at, guidance }, state, step),
      current,
    )
    if (!isSame(current, reviewed)) held.push({ path: at, guidance, changes: group, reviewed })
  }
  contents.flush()
  return held
}

function withoutStep(
  contents: Contents,
  { path, guidance }: Pick<Held, 'path' | 'guidance'>,
  current: State | undefined,
  step: Step,
): State | undefined {
  const { state, problem } = revert(contents, path, current, [step])
  if (problem !== 'conflict' || current?.kind !== 'file') return state
  const textIn = (file: State | undefined): string => textOf(bytesIn(contents, file)) ?? ''
  const text = withoutChange({ before: textIn(step.before), after: textIn(step.after), now: textIn(current) })
  if (text === undefined || !step.after) return current
  // A skill's frontmatter or script with some lines left out may be broken, or do harm.
  if (guidance !== path) return step.before
  const bytes = Buffer.from(text)
  return { ...current, size: bytes.length, content: contents.add(bytes), ctime: undefined }
}

export function keep({ queries, turns, deps }: Store, turnId: string): void {
  turns.get(turnId)
  queries.run(`UPDATE changes SET guidance = NULL WHERE turn_id = ? AND ${UNREVIEWED}`, turnId)
  deps.events.emit('checkpoints.changed', undefined)
}

/** Ends the review of changes of which nothing is left on disk, among the turns that `where` selects. */
export async function releaseVanished(store: Store, where: string, ...values: unknown[]): Promise<void> {
  const candidates = store.turns.changes(`${UNREVIEWED} AND ${where}`, ...values)
  if (candidates.length === 0) return
  const held = new Set((await heldBack(store)).map(({ path }) => path))
  for (const change of candidates) if (!held.has(change.path)) store.turns.save({ ...change, guidance: undefined })
}
