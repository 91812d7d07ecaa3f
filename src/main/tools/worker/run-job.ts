import { jobRunner, type RunJob } from '../../base/jobs.ts'
import { type Jobs, jobs } from './jobs.ts'

/** Up to this much text, the work takes less time than starting a thread. */
const SMALL_JOB_CHARS = 256 * 1024

type Input<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0]
type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>

export const runJob: RunJob<Jobs> = jobRunner('tools-worker')

/** For work whose time depends only on the length of its texts: it gets a thread if they are long. */
export async function runTextJob<Name extends 'rewrite' | 'patch' | 'merge'>(
  name: Name,
  input: Input<Name>,
): Promise<Result<Name>> {
  const texts = Object.values(input).filter((value) => typeof value === 'string')
  const chars = texts.reduce((sum, text) => sum + text.length, 0)
  return chars > SMALL_JOB_CHARS ? runJob(name, input) : ((await jobs[name](input as never)) as Result<Name>)
}
