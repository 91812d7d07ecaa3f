import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'
import type { FileDiff, Version } from './agents.ts'
import { DEFAULT_AGENT, EXPECTATIONS } from './names.ts'
import type { TokenUsage } from './messages.ts'
import { method } from './method.ts'
import type { SkillWarning } from './skill-management.ts'

export type Expectation = (typeof EXPECTATIONS)[number]

export interface Check {
  prompt: string
  expect: Partial<Record<Expectation, string[]>>
}

/** A file under `checks/`: what it asks for, or why it cannot be read. */
export type CheckFile = { name: string; path: string } & ({ check: Check } | { problem: Phrase })

/** What the agent did with one request, in a turn that changed nothing. */
export interface Trial {
  text: string
  skills: string[]
  tools: string[]
  /** The call that ended the turn, since no result is recorded for it. */
  wouldCall?: { name: string; arguments: string }
  usage: TokenUsage
}

export interface Finding {
  kind: Expectation
  expected: string
  met: boolean
  /** A model's reason for its ruling on `judge`. */
  reason?: string
}

export interface CheckOutcome {
  /** `unsteady`: it passed one time and failed another. `error`: it could not be run, which is not a failure. */
  status: 'passed' | 'failed' | 'unsteady' | 'error'
  /** Of a run that failed, if one did. */
  findings: Finding[]
  trial?: Trial
  error?: Phrase
  usage: TokenUsage
}

export interface CheckResult extends CheckOutcome {
  name: string
}

export interface CheckComparison {
  name: string
  /** The proposal adds the check or words it anew. The current wording of a changed check is run as well. */
  isProposed: boolean
  verdict: 'breaks' | 'fixes' | 'unsteady' | 'error' | 'fails' | 'passes'
  current: CheckOutcome
  proposed: CheckOutcome
}

export type Bisection = {
  /** The versions tried, repeats aside. */
  steps: number
  usage: TokenUsage
} & (
  | {
      outcome: 'found'
      commit: string
      version: Version
      /** Whether the versions on both sides of the change did the same when run again. */
      steady: boolean
      before: CheckOutcome
      after: CheckOutcome
    }
  /** It passes in the latest version, or in none of those tried. */
  | { outcome: 'passes' | 'never-passed'; commit: null; after: CheckOutcome }
)

/** A file's lines in runs, each with the change that last wrote it. */
export interface Origin {
  lines: string[]
  version: Version
}

export interface Request {
  chatId: string
  messageId: number
  text: string
}

export interface ImportPreview {
  importId: string
  /** Without any password that the address held. */
  source: string
  name: string
  versions: number
  files: string[]
  memories: number
  checks: number
  skills: { name: string; hasCode: boolean }[]
  /** Files, and keys of `agent.json`, that do not travel. */
  leftBehind: string[]
  /** What might be expected to come with it and does not: uncommitted edits, or principles. */
  notes: Phrase[]
  warnings: SkillWarning[]
}

const agentId = z.string().min(1).default(DEFAULT_AGENT)
/** Made up by the caller, to follow the run's events and to cancel it. */
const runId = z.string().optional()
const message = z.object({ chatId: z.string(), messageId: z.int() })
const text = z.string().trim().min(1).max(100_000)
const check = z.object({ prompt: text, expect: z.partialRecord(z.enum(EXPECTATIONS), z.array(text).max(100)) })

export const evidenceMethods = {
  /** Requests worth trying: first the one that led to the proposal, then the agent's most recent ones. */
  requests: method(() => z.object({ proposalId: z.string() })).returns<Request[]>(),
  /** Runs a request under one side of a proposal: one from a chat, with what came before it, or a new one. */
  trial: method(() =>
    z.object({
      runId,
      proposalId: z.string(),
      side: z.enum(['current', 'proposed']),
      request: z.union([message, text]),
    }),
  ).returns<Trial>(),

  checks: method(() => z.object({ agentId })).returns<CheckFile[]>(),
  /** A check that asks for what this reply did. */
  draftCheck: method(() => message).returns<Check>(),
  /** Commits a new check at once, under a free name. */
  saveCheck: method(() => z.object({ agentId, name: z.string().max(200).optional(), check })).returns<{
    name: string
  }>(),
  /** Runs the checks named, or all. One that fails is run again. */
  runChecks: method(() => z.object({ runId, agentId, names: z.array(z.string()).optional() })).returns<CheckResult[]>(),
  /** Runs every check on both sides of a proposal. Where they differ, both are run again. */
  compareChecks: method(() => z.object({ runId, proposalId: z.string() })).returns<CheckComparison[]>(),

  /** Finds the change after which a check fails. */
  bisect: method(() => z.object({ runId, agentId, check: z.string() })).returns<Bisection>(),
  /** Finds the change after which the request behind a reply no longer gets what `expect` asks for. */
  bisectReply: method(() => message.extend({ runId, expect: check.shape.expect })).returns<Bisection>(),
  cancel: method(() => z.object({ runId: z.string() })).returns<void>(),

  origins: method(() => z.object({ agentId, path: z.string(), commit: z.string().optional() })).returns<Origin[]>(),

  /** Reads an agent from a folder or a git address, and keeps it for `importFile` and `import`. Nothing is added yet. */
  previewImport: method(() => z.object({ runId, source: z.string().trim().min(1) })).returns<ImportPreview>(),
  importFile: method(() => z.object({ importId: z.string(), path: z.string() })).returns<FileDiff>(),
  import: method(() =>
    z.object({ runId, importId: z.string(), name: z.string().trim().min(1).max(100).optional() }),
  ).returns<{
    id: string
  }>(),
}

export interface EvidenceEvents {
  /** A trial so far. Its `text` grows as the model writes. */
  'evidence.trial': { runId: string; trial: Omit<Trial, 'usage'> }
  /** For a bisection `total` is an estimate, and `version` is the one being tried. An import counts versions. */
  'evidence.progress': { runId: string; done: number; total: number; version?: Version }
}
