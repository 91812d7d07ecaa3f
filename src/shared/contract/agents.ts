import { z } from 'zod'
import type { ChangedFile, FileDiff, Proposal, ProposalFile, Version } from './agent-changes.ts'
import { memoryMethods } from './memory.ts'
import { method } from './method.ts'
import { DEFAULT_AGENT, type Effort } from './names.ts'
import { effortSchema, type ModelRef, modelRefSchema } from './settings.ts'

export type * from './agent-changes.ts'

/** `agent.json`. */
export interface AgentConfig {
  name: string
  model?: ModelRef
  effort?: Effort
  skills: {
    /** Extra folders of skills. */
    folders: string[]
    disabled: string[]
    /** Always listed in the catalog. */
    pinned: string[]
    /** Active from the start of a chat. */
    preloaded: string[]
    /** Offered to the model although they say `disable-model-invocation`. */
    model_invocable: string[]
  }
}

export interface AgentSummary {
  id: string
  name: string
  model?: ModelRef
  effort?: Effort
  dir: string
  commit: string
  /** Changes that wait for review. Edits on disk count once `pending` has seen them. */
  pending: number
}

export interface TrashedAgent {
  trashId: string
  agentId: string
  name: string
  /** ISO 8601. */
  deletedAt: string
}

export interface AgentFile {
  path: string
  /** The version that it was read from. Give it to `propose` as `baseCommit`. */
  commit: string
  /** Missing for a binary file. */
  text?: string
  bytes: number
  executable: boolean
  /** The protections on this file or on parts of it. */
  protections: Proposal['analysis']['protections']
  /** The protected parts that it has, as it heads them. */
  protectedParts: string[]
}

const agentId = z.string().min(1).default(DEFAULT_AGENT)
const id = z.string().min(1)
/** A whole commit id, or at least four characters of its start. */
const commit = z.string().min(1)
const path = z.string().min(1)
const name = z.string().trim().min(1).max(100)
const intent = z.string().trim().min(1).max(2000)

const changes = z.array(
  z.union([
    z.strictObject({
      path,
      content: z.union([z.string(), z.custom<Uint8Array>((value) => value instanceof Uint8Array)]),
      executable: z.boolean().optional(),
    }),
    z.strictObject({ path, old_text: z.string(), new_text: z.string() }),
    z.strictObject({ path, append: z.string().min(1) }),
    z.strictObject({ path, delete: z.literal(true) }),
  ]),
)

/** Two versions. Without `from`, the one change that made `to`. */
const range = z.object({ agentId, from: commit.optional(), to: commit })
const fromChat = { chatId: z.string().optional() }
const everyone = ['member', 'agent'] as const

export const agentMethods = {
  ...memoryMethods,
  list: method(() => z.void(), ['member']).returns<AgentSummary[]>(),
  /** A name that is taken gets a number, here and for a copy or an import. */
  create: method(() => z.object({ name })).returns<AgentSummary>(),
  /** A copy with the same history. */
  duplicate: method(() => z.object({ agentId, name })).returns<AgentSummary>(),
  /** Commits at once. The id stays. */
  rename: method(() => z.object({ agentId, name })).returns<AgentSummary>(),
  /** Commits at once. With `null`, the agent uses the default model. */
  setModel: method(() => z.object({ agentId, model: modelRefSchema.nullable() })).returns<AgentSummary>(),
  /** Commits at once. With `null`, the model reasons as its maker set it to. */
  setEffort: method(() => z.object({ agentId, effort: effortSchema.nullable() })).returns<AgentSummary>(),
  /** Moves the agent to the trash. The default agent cannot be deleted. */
  delete: method(() => z.object({ agentId: id })).returns<{ trashId: string }>(),
  trash: method(() => z.void()).returns<TrashedAgent[]>(),
  /** The agent's own id will do for `trashId`. */
  restore: method(() => z.object({ trashId: id })).returns<AgentSummary>(),

  /** Every path in the current version, or in `commit`. */
  files: method(() => z.object({ agentId, commit: commit.optional() }), everyone).returns<string[]>(),
  file: method(() => z.object({ agentId, path, commit: commit.optional() }), everyone).returns<AgentFile>(),

  /** Leaves a change waiting for review. With `baseCommit`, it is merged with whatever was committed since. */
  propose: method(
    () =>
      z.object({
        agentId,
        intent: intent.optional(),
        impact: z.string().max(2000).optional(),
        changes: changes.min(1),
        baseCommit: commit.optional(),
        ...fromChat,
      }),
    everyone,
  ).returns<Proposal>(),
  /** Proposes a return to that version. Nothing changes until `apply`. */
  rollback: method(() => z.object({ agentId, commit })).returns<Proposal>(),
  /** Proposes taking back that one change. Nothing changes until `apply`. */
  undo: method(() => z.object({ agentId, commit })).returns<Proposal>(),
  /** Oldest first, edits on disk included, each merged with the last commit. */
  pending: method(() => z.object({ agentId }), everyone).returns<Proposal[]>(),
  /** The latest rejected proposals and discarded edits, which `recover` brings back. */
  discarded: method(() => z.object({ agentId })).returns<Proposal[]>(),
  proposal: method(() => z.object({ id }), everyone).returns<Proposal>(),
  proposalFile: method(() => z.object({ id, path })).returns<ProposalFile>(),
  /** The whole change as a unified diff, with the proposal that it belongs to. */
  proposalDiff: method(() => z.object({ id }), everyone).returns<Proposal & { diff: string }>(),
  /** Resolves once the advice is no longer `waiting`. */
  advise: method(() => z.object({ id })).returns<Proposal>(),
  /**
   * Changes the proposal's own result, resolving the conflicts of the files named, and analyses it again. An edit that
   * leaves nothing rejects it. `bases` holds, by path, the `base` that `proposalFile` gave: the edit is then merged with
   * whatever happened since, and becomes a new proposal if this one has been decided.
   */
  editProposal: method(() =>
    z.object({
      id,
      changes,
      bases: z.record(path, z.object({ commit, text: z.string().optional() })).optional(),
      /** Resolves a file's conflict by taking one side whole, as a file that is not text needs. */
      sides: z.record(path, z.enum(['current', 'proposed'])).optional(),
      intent: intent.optional(),
    }),
  ).returns<Proposal>(),
  /**
   * Commits the proposal. It fails with the key `gate.errors.changedSinceShown` if `hash` is no longer the
   * proposal's: show it again. High risk also takes `confirmHighRisk`.
   */
  apply: method(
    () => z.object({ id, hash: z.string(), confirmHighRisk: z.boolean().default(false) }),
    ['member'],
  ).returns<Proposal>(),
  /** Rejects a proposal, or discards an edit on disk. The model hears `reason`. */
  reject: method(
    () => z.object({ id, reason: z.string().max(2000).optional(), hash: z.string().optional() }),
    ['member'],
  ).returns<Proposal>(),
  /** Makes a rejected proposal or a discarded edit pending again. */
  recover: method(() => z.object({ id })).returns<Proposal>(),

  /** Newest first. For the next page, give the last version's commit as `before`. With `path`, only those that changed it. */
  history: method(
    () =>
      z.object({
        agentId,
        path: path.optional(),
        before: commit.optional(),
        limit: z.int().min(1).max(1_000_000).default(100),
      }),
    everyone,
  ).returns<{ versions: Version[]; total: number; hasMore: boolean }>(),
  version: method(() => z.object({ agentId, commit }), everyone).returns<Version>(),
  compare: method(() => range).returns<ChangedFile[]>(),
  compareFile: method(() => range.extend({ path })).returns<FileDiff>(),

  /** Starts the local HTTP API. Port 0 picks a free one. */
  serve: method(() => z.object({ port: z.int().min(0).max(65_535).default(0) })).returns<{ url: string }>(),
  createToken: method(() => z.object({ role: z.enum(['owner', 'member']) })).returns<{ token: string }>(),
  revokeTokens: method(() => z.object({ role: z.enum(['owner', 'member']) })).returns<{ revoked: number }>(),
}

export interface AgentEvents {
  /** The agent has a new commit. `unreviewed` is the summary of one that no dialog showed: offer Undo in a toast. */
  'agents.committed': { agentId: string; commit: string; unreviewed?: string }
  /** Proposals or edits on disk came, changed, got their advice or were decided. Without an id, any may have. */
  'agents.proposalsChanged': { agentId: string; proposalId?: string }
  /** An agent was created, renamed, deleted or restored. */
  'agents.listChanged': Record<string, never>
}
