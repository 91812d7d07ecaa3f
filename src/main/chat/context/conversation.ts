import { setImmediate } from 'node:timers/promises'
import type { Effort } from '../../../shared/contract/names.ts'
import type { ModelRef } from '../../../shared/contract/settings.ts'
import type { Phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { lazy } from '../../base/lazy.ts'
import type { Usage } from '../../models/service.ts'
import type { Calibration, SubagentRole } from '../../storage/chat-rows.ts'
import type { ChatStore } from '../../storage/store.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import type { ChatDeps } from '../deps.ts'
import type { Entry } from './entries.ts'
import { type Instructions, readInstructions } from './project-instructions.ts'
import type { Transcript } from './transcript.ts'

/** From this many messages on, one pass over a context takes milliseconds. */
const LONG_CONTEXT = 1000

interface ConversationOptions {
  deps: ChatDeps
  store: ChatStore
  chatId: string
  /** For a subagent. What it changes counts as this chat's doing. */
  parentId?: string
  role?: SubagentRole
  transcript: Transcript
  /** The chat's working folder, or else its scratch folder. */
  folder: string
  scratchDir: string
  recentSkills: string[]
  calibration?: Calibration
  /** For a rehearsal: the last stored message that it may know of. */
  storedThrough?: number
  /** For a rehearsal of a version whose MCP servers are not the approved ones, and for another agent as a subagent. */
  withoutServers?: boolean
  signal: AbortSignal
  /** Counts usage that no message carries. */
  addToTotals?: (usage: Usage) => void
  /** Asked before every request, since they can change in the middle of a turn. */
  agent(): Promise<AgentVersion>
  model(): ModelRef | undefined
  effort(): Effort | undefined
}

/** All that one turn, command or rehearsal works with. */
export interface Conversation extends ConversationOptions {
  /** Read once, so that a tool which edits them does not move the prefix in the middle of a turn. */
  instructions(): Promise<Instructions[]>
  /** Those of the subfolders that this turn has worked in, by real path. */
  subfolderInstructions: Map<string, Instructions[]>
  /** Each message is made ready for the model only once. */
  entries: Map<StoredMessage, Entry>
  /** The user's messages that this turn has cut to fit, each with the summary that was the latest then, or 0. */
  cutMessages: Map<number, number>
  /** The agents that `task` lists, read once so that its description stands still. */
  namedAgents?: string
  /** Why a summary failed in this turn. */
  summaryFailure?: Phrase | string
}

export function openConversation(options: ConversationOptions): Conversation {
  return {
    ...options,
    instructions: lazy(() => readInstructions({ ...options, chatId: options.parentId ?? options.chatId })),
    subfolderInstructions: new Map(),
    entries: new Map(),
    cutMessages: new Map(),
  }
}

/** Lets other chats and the window run between two passes over a long context. */
export async function yieldToEventLoop({ transcript }: Conversation): Promise<void> {
  if (transcript.recent.length < LONG_CONTEXT) return
  // Twice, since the first may run before the event loop has polled for I/O.
  await setImmediate()
  await setImmediate()
}
