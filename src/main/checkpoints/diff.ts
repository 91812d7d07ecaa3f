import type { ChangeDiff } from '../../shared/contract/checkpoints.ts'
import { fail } from '../../shared/errors.ts'
import { patchOf } from '../diff/unified.ts'
import { textOf } from '../text/decode.ts'
import { nameOf } from './disk.ts'
import { bytesIn, stateAt } from './restore/revert.ts'
import type { State, Step } from './state.ts'
import type { Store } from './store/store.ts'
import { stepsInForce } from './store/turns.ts'

export async function diffOf(store: Store, turnId: string, path: string): Promise<ChangeDiff> {
  const { contents, turns, deps } = store
  const name = nameOf(path, turns.get(turnId).folder)
  const [change] = turns.changes('turn_id = ? AND path = ?', turnId, path)
  if (!change) throw fail('not-found', 'checkpoints.errors.notChanged', { name })

  function shownText(state: State | undefined): string | undefined {
    if (state?.kind === 'link') return `→ ${state.target}\n`
    const text = state?.kind === 'file' ? textOf(bytesIn(contents, state)) : ''
    return text && deps.secrets.redact(text)
  }
  function patchFor(step: Step): string | undefined {
    const [before, after] = [shownText(step.before), shownText(step.after)]
    if (before === undefined || after === undefined || before === after) return undefined
    return patchOf({ name, before, after }).patch
  }
  const sizeOf = (state: State | undefined): number | undefined => (state?.kind === 'file' ? state.size : undefined)

  const { steps, skipped } = change
  const left = stepsInForce(change).at(-1)?.after
  const since =
    skipped === 'conflict' ? patchFor({ before: left, after: await stateAt(contents, path, left) }) : undefined
  contents.flush()
  return {
    patches: steps.flatMap((step) => patchFor(step) ?? []),
    bytes: { before: sizeOf(steps[0]?.before), after: sizeOf(steps.at(-1)?.after) },
    since,
  }
}
