import { randomUUID } from 'node:crypto'

/** The exit code after Ctrl-C. */
export const INTERRUPTED = 130
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** Handles the first signal of each kind. A second one ends the process. Returns what removes the handler. */
export function onStopSignal(handler: () => void): () => void {
  for (const signal of SIGNALS) process.once(signal, handler)
  return () => SIGNALS.forEach((signal) => process.off(signal, handler))
}

/** Has Ctrl-C cancel the work, so that it can clear up. */
export function cancelledOnInterrupt<Value>(
  domain: { cancel(run: { runId: string }): Promise<void> },
  work: (runId: string) => Promise<Value>,
): Promise<Value> {
  const runId = randomUUID()
  const stopHandling = onStopSignal(() => void domain.cancel({ runId }))
  return work(runId).finally(stopHandling)
}
