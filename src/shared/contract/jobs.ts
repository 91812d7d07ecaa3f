import { z } from 'zod'
import { method } from './method.ts'

/** A command that a chat runs in the background. */
export interface JobSummary {
  /** Counts the chat's jobs, from 1. */
  number: number
  command: string
  /** Where this computer's browser reaches its servers. */
  links: string[]
  /** Set once it has failed by itself. */
  failure?: { exitCode: number | undefined; lastLines: string }
}

const chatId = z.string().min(1)

export const jobMethods = {
  /** The jobs that this process runs for the chat, and those that failed before the model heard of it. */
  jobs: method(() => z.object({ chatId })).returns<JobSummary[]>(),
  /** Ends the job with all that it started. A failed one leaves the list. */
  stopJob: method(() => z.object({ chatId, number: z.number().int() })).returns<void>(),
}

export interface JobEvents {
  'tools.jobsChanged': { chatId: string }
}
