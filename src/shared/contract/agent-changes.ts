import type { Phrase } from '../i18n/phrase.ts'
import type { Role } from './method.ts'

/** `low` takes one click, `medium` the dialog, `high` the dialog and a deliberate second step. */
export type Risk = 'low' | 'medium' | 'high'

/** `path` is relative to the agent's folder. Deleting a folder deletes every file in it. */
export type FileChange =
  | { path: string; content: string | Uint8Array; executable?: boolean }
  | { path: string; old_text: string; new_text: string }
  | { path: string; append: string }
  | { path: string; delete: true }

export interface ChangedFile {
  path: string
  status: 'added' | 'modified' | 'deleted'
  binary: boolean
  linesAdded: number
  linesRemoved: number
  /** Set when the change turns the file's executable bit on or off. */
  executable?: boolean
  /** The file has changed in the same place since. Resolve it with `editProposal`. */
  conflict?: boolean
}

/** A run of lines replaced by another; lines count from 0, and all lines between two edits are equal. */
export interface LineEdit {
  beforeStart: number
  beforeCount: number
  afterStart: number
  afterCount: number
}

export interface FileDiff extends ChangedFile {
  /** Missing where the file does not exist or is binary. Lines end at `\n`. */
  before?: string
  after?: string
  beforeBytes: number
  afterBytes: number
  edits: LineEdit[]
  /** With `conflict`: `before` is the agent's text, `after` the proposal's, and this holds both between markers. */
  merged?: string
}

/** What an editor of a proposal's file starts from: the agent's version, and the proposal's text then. */
export interface EditBase {
  commit: string
  text?: string
}

export interface ProposalFile extends FileDiff {
  /** Give it to `editProposal` with the edited text. */
  base: EditBase
}

export interface DiffMetadata {
  files_affected: number
  lines_added: number
  lines_removed: number
  risk_level: Risk
  reversible: boolean
  estimated_impact: string
}

export interface Analysis {
  /** Why the risk is what it is, the gravest first. */
  reasons: Phrase[]
  /** The behaviour that it affects. */
  effects: Phrase[]
  /** Rules and skills that depend on what it removes, duplicates of existing rules, hidden characters. */
  warnings: Phrase[]
  protections: { path: string; section?: string; protection: 'block' | 'owner_only'; reason: string }[]
  /** A member cannot approve it. */
  needsOwner: boolean
  /** Why it cannot be applied as it stands. */
  problems: Phrase[]
}

/** A model's opinion on whether a change to persona or principles contradicts an existing rule. */
export type Advice =
  | { state: 'none' | 'waiting' }
  | { state: 'ready'; contradictions: { rule: string; explanation: string }[] }
  | { state: 'unavailable'; cause: Phrase }

export interface Version {
  commit: string
  summary: string
  /** ISO 8601. */
  time: string
  /** Missing for the first version and for commits made with git. */
  risk?: Risk
  proposedBy?: Role
  /** The commit's author, for one made with git. */
  author: string
  /** The version before; the first has none. */
  parent?: string
  proposalId?: string
  chatId?: string
  messageId?: number
}

/** The part of a receipt's file under `receipt`. */
export interface Receipt {
  type: 'agent-update'
  timestamp: string
  request: { user_intent: string; update_type: string; target_files: string[] }
  changes: { files_modified: string[]; diff_summary: string; git_commit: string; previous_commit: string }
  metadata: { risk_level: Risk; user_confirmed: boolean; rollback_available: boolean }
}

export interface Proposal {
  id: string
  agentId: string
  /** `outside` was edited on disk: applying it adopts it, and rejecting it discards it. */
  kind: 'change' | 'rollback' | 'undo' | 'outside'
  /** `obsolete`: the agent already has this content. */
  status: 'pending' | 'applied' | 'rejected' | 'obsolete'
  intent: string
  impact?: string
  risk: Risk
  files: string[]
  changes: ChangedFile[]
  diff_metadata: DiffMetadata
  analysis: Analysis
  advice: Advice
  /** Stands for the diff and its risk. An approval names it, and so holds only for what was shown. */
  hash: string
  /** The version that the diff starts from. */
  baseCommit: string
  /** For `outside`: whether the edit is still in the folder, rather than set aside. */
  onDisk: boolean
  /** For a rollback or an undo: the version named, and the newest of the `total` changes that it takes back. */
  undoes?: { commit: string; versions: Version[]; total: number }
  proposedBy: Role
  chatId?: string
  messageId?: number
  /** ISO 8601. */
  createdAt: string
  decidedAt?: string
  /** Once applied. */
  commit?: string
  receipt?: Receipt
  /** From `agents.proposal`: it was applied, and has since been undone or rolled back. */
  undone?: boolean
  receiptPath?: string
}
