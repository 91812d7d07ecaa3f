import type { Effort } from '../../src/shared/contract/names.ts'
import type { Job, Outcome } from './job.ts'

/** A throw-away user, in a working folder that is ready for the job. */
export interface Desk {
  home: string
  cwd: string
  /** Names the model. */
  env: NodeJS.ProcessEnv
  maxOutputTokens: number
  effort?: Effort
  /** Aborted when the job's time is up. */
  signal: AbortSignal
}

export interface Attempt extends Omit<Outcome, 'file'> {
  requests: number
  /** Input tokens that the server did not have in its cache, by its own count. */
  afresh: number
  /** Why the last turn ended, if not with an answer. */
  trouble?: string
  transcript: unknown[]
}

export interface Agent {
  name: string
  canDo(job: Job): boolean
  attempt(job: Job, desk: Desk): Promise<Attempt>
}
