import { z } from 'zod'
import type { Failure } from '../errors.ts'
import type { Phrase } from '../i18n/phrase.ts'
import type { TokenUsage } from './messages.ts'
import { method } from './method.ts'
import { answerSchema, type Question, type ToolGroup } from './tools.ts'

/** What `routines/<name>.yaml` says. It has `prompt` or `remind`, and `schedule` or `at`. */
export interface RoutinePlan {
  prompt?: string
  remind?: string
  /** A cron expression. */
  schedule?: string
  /** Milliseconds since 1970. */
  at?: number
  timezone: string
  /** The schedule in words, in the owner's language. */
  when: string
  folder?: string
  allow: ToolGroup[]
  /** What `files` covers besides the folder. */
  paths: string[]
  maxSteps: number
  maxTokens: number
}

/**
 * `off`: its text has not been approved on this computer. `failing`: repeated failure paused it. `finished`: it was for
 * one time, which has passed. `broken`: its file cannot be read.
 */
export type RoutineState = 'on' | 'off' | 'paused' | 'failing' | 'finished' | 'broken'

/**
 * `quiet`: it had nothing to say. `limit`: it used up its steps or tokens. `unanswered`: its question was still open at
 * the routine's next time. `interrupted`: the app quit or crashed.
 */
export type RunOutcome = 'running' | 'done' | 'quiet' | 'failed' | 'limit' | 'unanswered' | 'stopped' | 'interrupted'

export interface RoutineRun {
  id: number
  agentId: string
  name: string
  /** A `trial` runs a proposed routine, before its approval. */
  trigger: 'schedule' | 'owner' | 'trial'
  /** The time that the schedule gave. A run that catches up starts well after it. */
  dueAt?: number
  startedAt: number
  endedAt?: number
  outcome: RunOutcome
  chatId: string
  /** The start of its reply, or the reminder. */
  text?: string
  cause?: Phrase
  usage?: TokenUsage
  /** It waits for the owner: in its chat, or for `routines.answer` if there is a `question`. */
  isAsking?: boolean
  question?: Question & { id: string }
}

export interface Routine {
  agentId: string
  name: string
  path: string
  /** Stands for the file's text. Turning it on or running it names this, and so holds only for what was shown. */
  hash: string
  state: RoutineState
  plan?: RoutinePlan
  problem?: Failure
  /** Up to three times, as they would be if it is not on. */
  next: number[]
  lastRun?: RoutineRun
}

/** A routine as a proposal would leave it. */
export type ProposedRoutine = Pick<Routine, 'name' | 'hash' | 'state' | 'next'> & { plan: RoutinePlan }

/** In the owner's language. Without a chat, it is about the routines as a whole. */
export interface RoutineNotice {
  title: string
  body: string
  chatId?: string
}

const routine = z.object({ agentId: z.string(), name: z.string() })
const shown = routine.extend({ hash: z.string() })
const run = z.object({ runId: z.int() })

export const routineMethods = {
  /** Of one agent, or of all. */
  list: method(() => z.object({ agentId: z.string().optional() })).returns<Routine[]>(),
  /** Newest first. */
  runs: method(() => routine.extend({ limit: z.int().min(1).max(1000).default(30) })).returns<RoutineRun[]>(),
  /** The routines that a pending proposal adds or changes. */
  proposed: method(() => z.object({ proposalId: z.string() })).returns<ProposedRoutine[]>(),
  /** Also resumes. Times that passed meanwhile are not caught up. */
  turnOn: method(() => shown).returns<void>(),
  pause: method(() => routine).returns<void>(),
  /** Starts a run at once, and leaves the schedule alone. Unless it is `attended`, its questions are answered no. */
  start: method(() => shown.extend({ attended: z.boolean().default(true) })).returns<RoutineRun>(),
  /** Starts a run of a proposed routine. Nothing is allowed in advance, and its questions wait for `answer`. */
  tryProposed: method(() =>
    z.object({ proposalId: z.string(), name: z.string(), hash: z.string() }),
  ).returns<RoutineRun>(),
  run: method(() => run).returns<RoutineRun>(),
  /** Resolves once a run that this process started has ended. */
  waitFor: method(() => run).returns<RoutineRun>(),
  /** From any process. */
  answer: method(() => run.extend({ questionId: z.string(), answer: answerSchema })).returns<void>(),
  /** From any process. */
  stop: method(() => run).returns<void>(),
  /** Runs the routines on time until the app closes. While a window is open, other processes leave them to it. */
  keepTime: method(() => z.void()).returns<void>(),
}

export interface RoutineEvents {
  /** A routine's state or one of its runs changed. */
  'routines.changed': undefined
  /** From a process that keeps time: whether any routine is on or running. */
  'routines.active': boolean
  'routines.notice': RoutineNotice
}
