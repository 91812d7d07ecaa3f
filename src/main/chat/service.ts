import type { Attachment, TurnOrigin, TurnResult } from '../../shared/contract/chats.ts'
import type { ModelRef } from '../../shared/contract/settings.ts'
import type { ToolGroup } from '../../shared/contract/tools.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import type { ToolContext } from '../base/tool.ts'
import type { ModelProgress, ToolCall, Usage } from '../models/service.ts'
import type { Hub } from './hub.ts'

export interface TurnPermissions {
  /** Tools approved in advance. */
  allow: ToolGroup[]
  /** If given, `files` is approved only in the working folder and under these paths, written as in a rule. */
  allowedPaths?: string[]
  /** Whether someone answers questions. If not, each is answered no. */
  attended: boolean
  /** Puts the turn's questions to someone else, in place of its own chat. */
  askThrough?: Pick<ToolContext, 'ask' | 'askForm'>
  /** Asked before each request to the model, its subagents' too. At a no, the turn ends as at its step limit. */
  mayTakeStep?(): boolean
  /** For a subagent: its tools run as part of this call of its parent's. */
  actingFor?: Pick<ToolContext, 'chatId' | 'messageId' | 'turn' | 'agent' | 'activeSkills' | 'warn'>
}

export interface TurnRequest {
  chatId: string
  /** A message or a slash command. */
  text: string
  attachments?: Attachment[]
  origin: TurnOrigin
  permissions: TurnPermissions
  /** Lets the model read it at its next step, if the user's own turn is running with the same permissions. */
  steer?: boolean
  /** Stops this turn, or takes it out of the queue. Other turns of the chat go on. */
  signal?: AbortSignal
}

export interface StartedTurn {
  /** Another turn is running, and this one follows it. */
  queued: boolean
  /** Never rejects. A turn that could not start, because one before it failed or was stopped, has that one's ending. */
  ended: Promise<TurnResult>
}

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
  /** The one way to send a message, whoever it comes from. It throws if the message cannot be stored. */
  startTurn(request: TurnRequest): StartedTurn
  rehearse(rehearsal: Rehearsal): Promise<RehearsalResult>
  /** Removes for good the deleted chats that can no longer be restored. */
  purgeExpired(): Promise<void>
  /** For this domain's own handlers. */
  readonly hub: Hub
}
