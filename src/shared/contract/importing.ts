import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'
import { DEFAULT_AGENT } from './names.ts'
import { method } from './method.ts'

export const IMPORT_PARTS = ['persona', 'memory', 'skills', 'commands', 'plugins', 'servers', 'schedules'] as const
export type ImportPart = (typeof IMPORT_PARTS)[number]

/** Another program's agent on this computer. */
export interface FoundAgent {
  /** The program, such as `OpenClaw`. */
  product: string
  /** Its folder, which the other methods take as `source`. */
  source: string
}

/** One thing that can be brought: a file of rules or memories, a skill, a server. */
export interface ImportItem {
  id: string
  part: ImportPart
  name: string
  /** Why it is brought only if it is asked for. */
  caution?: Phrase
}

export interface LeftBehind {
  name: string
  reason: Phrase
}

export interface AgentContents extends FoundAgent {
  kind: 'agent'
  /** What the agent calls itself, or else the program's name. */
  name: string
  items: ImportItem[]
  leftBehind: LeftBehind[]
}

export type ImportSource = AgentContents | { kind: 'chats'; source: string; bytes: number }

export interface ProposedImport {
  /** Absent if the agent has all of it already. */
  proposalId?: string
  /** Of the chosen items. */
  leftBehind: LeftBehind[]
}

export interface ChatImportReport {
  added: number
  /** Chats that an earlier import brought, and that had new messages. */
  updated: number
  unchanged: number
  /** Chats that an earlier import brought, and that were deleted here since. */
  deleted: number
  empty: number
  failed: number
  /** The first of the chats and files that failed. */
  failures: LeftBehind[]
  /** Pictures and files that the new messages only name. */
  filesLeftOut: number
  /** The export's JSON files that hold no chats, such as projects and memories. */
  otherFiles: string[]
  cancelled: boolean
}

const source = z.string().trim().min(1)
const agentId = z.string().default(DEFAULT_AGENT)

export const importingMethods = {
  find: method(() => z.void()).returns<FoundAgent[]>(),
  /** Says what a folder or a file holds. It changes nothing. */
  inspect: method(() => z.object({ source })).returns<ImportSource>(),
  /** Proposes these items of another agent, by default those without a caution, as one change. */
  propose: method(() => z.object({ source, agentId, items: z.array(z.string()).optional() })).returns<ProposedImport>(),
  /** Adds what is new in a ChatGPT or Claude export. `runId` is any text, for `cancel` and for the progress. */
  chats: method(() =>
    z.object({ source, agentId, withDeleted: z.boolean().default(false), runId: z.string().optional() }),
  ).returns<ChatImportReport>(),
  /** The chats that have arrived stay. */
  cancel: method(() => z.object({ runId: z.string() })).returns<void>(),
}

export interface ImportingEvents {
  'importing.progress': { runId: string; chats: number; readBytes: number; bytes: number }
}
