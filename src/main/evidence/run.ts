import { randomUUID } from 'node:crypto'
import type { Version } from '../../shared/contract/agents.ts'
import { fail } from '../../shared/errors.ts'
import type { EvidenceDeps } from './deps.ts'

/** One piece of work that asks the model, shows its progress and can be cancelled. */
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
  const running = new Map<string, AbortController>()
  const cancel = (runId: string): void => running.get(runId)?.abort(fail('failed', 'evidence.errors.cancelled'))
  deps.onClose(() => running.keys().forEach(cancel))
  return {
    cancel,
    async start(runId = randomUUID(), work) {
      const controller = new AbortController()
      running.set(runId, controller)
      const onProgress: Run['onProgress'] = (progress) => deps.events.emit('evidence.progress', { runId, ...progress })
      try {
        return await work({ deps, signal: controller.signal, onProgress })
      } finally {
        running.delete(runId)
      }
    },
  }
}
