import { randomUUID } from 'node:crypto'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** Has Ctrl-C cancel the work, so that it can clear up. A second one ends the process. */
export async function cancelledOnInterrupt<Value>(
  domain: { cancel(run: { runId: string }): Promise<void> },
  work: (runId: string) => Promise<Value>,
): Promise<Value> {
  const runId = randomUUID()
  const cancel = (): void => void domain.cancel({ runId })
  for (const signal of SIGNALS) process.once(signal, cancel)
  try {
    return await work(runId)
  } finally {
    for (const signal of SIGNALS) process.off(signal, cancel)
  }
}
