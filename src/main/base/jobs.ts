import { once } from 'node:events'
import { parentPort, Worker, workerData } from 'node:worker_threads'
import { type ENTRIES, entryPath } from './entries.ts'

const JOB_TIMEOUT_MS = 60_000
const JOB_HEAP_MB = 1024

type JobTable<Jobs> = Record<keyof Jobs, (input: never) => Promise<unknown>>

export type RunJob<Jobs extends JobTable<Jobs>> = <Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  stop?: AbortSignal,
) => Promise<Awaited<ReturnType<Jobs[Name]>>>

/** Does slow work on strangers' data in a thread of its own, which is ended if it takes too much time or memory. */
export function jobRunner<Jobs extends JobTable<Jobs>>(entry: keyof typeof ENTRIES): RunJob<Jobs> {
  return async (name, input, stop) => {
    const timeout = AbortSignal.timeout(JOB_TIMEOUT_MS)
    const worker = new Worker(entryPath(entry), {
      workerData: { name, input },
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: JOB_HEAP_MB },
      // The readers print warnings, which must not end up among the CLI's results.
      stdout: true,
      stderr: true,
    })
    try {
      const [result] = await once(worker, 'message', { signal: AbortSignal.any(stop ? [stop, timeout] : [timeout]) })
      return result
    } catch (error) {
      stop?.throwIfAborted()
      throw timeout.aborted ? new Error(`It took more than ${JOB_TIMEOUT_MS / 1000} seconds.`) : error
    } finally {
      void worker.terminate()
    }
  }
}

/** What the thread's entry file calls. */
export function serveJob<Jobs extends JobTable<Jobs>>(jobs: Jobs): void {
  const { name, input } = workerData as { name: keyof Jobs; input: never }
  void jobs[name](input).then((result) => parentPort?.postMessage(result))
}
