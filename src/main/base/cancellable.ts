import { randomUUID } from 'node:crypto'
import { fail } from '../../shared/errors.ts'
import type { Runtime } from './runtime.ts'

export interface Cancellables {
  start<Value>(runId: string | undefined, work: (signal: AbortSignal, runId: string) => Promise<Value>): Promise<Value>
  cancel(runId: string): void
}

/** Work that its caller can cancel by an id of its own choosing. Closing cancels all of it, and waits for it to end. */
export function createCancellables({ onClose }: Pick<Runtime, 'onClose'>): Cancellables {
  const running = new Map<string, { controller: AbortController; ended: Promise<unknown> }>()
  const cancel = (runId: string): void =>
    running.get(runId)?.controller.abort(fail('failed', 'evidence.errors.cancelled'))
  onClose(async () => {
    running.keys().forEach(cancel)
    await Promise.allSettled(running.values().map(({ ended }) => ended))
  })
  return {
    cancel,
    start(runId = randomUUID(), work) {
      const controller = new AbortController()
      const ended = work(controller.signal, runId).finally(() => running.delete(runId))
      running.set(runId, { controller, ended })
      return ended
    },
  }
}
