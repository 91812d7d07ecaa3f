import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { entryPath } from '../../base/entries.ts'
import { type Jobs, jobs } from './jobs.ts'

const JOB_TIMEOUT_MS = 60_000
const JOB_HEAP_MB = 1024
/** Up to this much text, the work takes less time than starting a thread. */
const SMALL_JOB_CHARS = 256 * 1024

type Input<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0]
type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>

/** For work whose time depends only on the length of its texts: it gets a thread if they are long. */
export async function runTextJob<Name extends 'rewrite' | 'patch' | 'merge'>(
  name: Name,
  input: Input<Name>,
): Promise<Result<Name>> {
  const chars = Object.values(input).reduce(
    (sum: number, value) => sum + (typeof value === 'string' ? value.length : 0),
    0,
  )
  return chars > SMALL_JOB_CHARS ? runJob(name, input) : ((await jobs[name](input as never)) as Result<Name>)
}

/** Does slow work on strangers' data in a thread of its own, which is ended if it takes too much time or memory. */
export async function runJob<Name extends keyof Jobs>(
  name: Name,
  input: Input<Name>,
  stop?: AbortSignal,
): Promise<Result<Name>> {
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
    const [result] = await once(worker, 'message', { signal: AbortSignal.any(stop ? [stop, timeout] : [timeout]) })
    return result as Result<Name>
  } catch (error) {
    stop?.throwIfAborted()
    throw timeout.aborted ? new Error(`It took more than ${JOB_TIMEOUT_MS / 1000} seconds.`) : error
  } finally {
    void worker.terminate()
  }
}
