import type { Version } from '../../shared/contract/agents.ts'
import { createCancellables } from '../base/cancellable.ts'
import type { EvidenceDeps } from './deps.ts'

/** One piece of work that shows its progress and can be cancelled. */
export interface Run {
  deps: EvidenceDeps
  signal: AbortSignal
  onProgress(progress: { done: number; total: number; version?: Version }): void
}

export interface Runs {
  start<Value>(runId: string | undefined, work: (run: Run) => Promise<Value>): Promise<Value>
  cancel(runId: string): void
}

export function createRuns(deps: EvidenceDeps): Runs {
  const { start, cancel } = createCancellables(deps)
  return {
    cancel,
    start: (given, work) =>
      start(given, (signal, runId) =>
        work({ deps, signal, onProgress: (progress) => deps.events.emit('evidence.progress', { runId, ...progress }) }),
      ),
  }
}
