import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { entryPath } from '../../core/entries.ts'
import type { Jobs } from './worker.ts'

const JOB_TIMEOUT_MS = 60_000
const JOB_HEAP_MB = 1024

/** Does slow work on strangers' data in a thread of its own, which is ended if it takes too much time or memory. */
export async function runJob<Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  stop?: AbortSignal,
): Promise<string> {
  const timeout = AbortSignal.timeout(JOB_TIMEOUT_MS)
  const worker = new Worker(entryPath('tools-worker'), {
    workerData: { name, input },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: JOB_HEAP_MB },
    // The readers print warnings, which must not end up among the CLI's results.
    stdout: true,
    stderr: true,
  })
  try {
    const [text] = await once(worker, 'message', { signal: AbortSignal.any(stop ? [stop, timeout] : [timeout]) })
    return text as string
  } catch (error) {
    stop?.throwIfAborted()
    throw timeout.aborted ? new Error(`It took more than ${JOB_TIMEOUT_MS / 1000} seconds.`) : error
  } finally {
    void worker.terminate()
  }
}
