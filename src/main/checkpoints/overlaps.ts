import type { Difference } from './scan/compare.ts'
import { isSame, type Step } from './state.ts'
import type { Store } from './store/store.ts'

/** Lets the calls that are running, in any process, know that these changes are not theirs. */
export function tellOpenCalls({ queries }: Store, startedAt: number, changes: Difference[]): void {
  for (const id of queries.column<string>('SELECT id FROM calls')) {
    for (const { path, ...step } of changes) {
      queries.run('INSERT INTO overlaps VALUES (?, ?, ?, ?)', id, path, startedAt, JSON.stringify(step))
    }
  }
}

/** What is left of each difference once the steps that others took meanwhile are cut out of it. */
export function withoutOverlaps(
  { queries }: Store,
  call: { id: string; startedAt: number },
  found: Difference[],
): Difference[] {
  const rows = queries.all<{ path: string; started_at: number; step: string }>(
    'SELECT * FROM overlaps WHERE call_id = ? ORDER BY rowid',
    call.id,
  )
  const overlaps = Map.groupBy(rows, ({ path }) => path)
  return found.flatMap(({ path, before, after }) => {
    const own: Difference[] = []
    let reached = before
    for (const overlap of overlaps.get(path) ?? []) {
      const step = JSON.parse(overlap.step) as Step
      if (overlap.started_at >= call.startedAt) own.push({ path, before: reached, after: step.before })
      reached = step.after
    }
    return [...own, { path, before: reached, after }].filter((step) => !isSame(step.before, step.after))
  })
}
