import type { ModelRef } from '../../shared/contract/settings.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import type { ModelProgress, ToolCall, Usage } from '../models/service.ts'
import type { Hub } from './hub.ts'

/** One turn under a chosen version of the agent, which stores nothing and runs no tool that has effects. */
export interface Rehearsal {
  agent: AgentVersion
  prompt: string
  /** Starts from the chat as it was just before this user message, and replays the tool results recorded in it. */
  from?: { chatId: string; messageId: number }
  cwd?: string
  model?: ModelRef
  signal?: AbortSignal
  onProgress?(progress: ModelProgress | { type: 'tool'; call: ToolCall }): void
}

export interface RehearsalResult {
  text: string
  /** The skills that the model selected or the prompt started. */
  skills: string[]
  calls: ToolCall[]
  /** The call that ended the turn, because no result is recorded for it. */
  wouldCall?: ToolCall
  usage: Usage
}

export interface Chats {
  rehearse(rehearsal: Rehearsal): Promise<RehearsalResult>
  /** For this domain's own handlers. */
  readonly hub: Hub
}
