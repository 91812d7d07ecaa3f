import type { ContextState } from '../../../shared/contract/chats.ts'
import type { ModelProgress, ToolCall } from '../../models/service.ts'
import type { Tool, ToolResult } from '../../base/tool.ts'
import type { Frame } from '../context/frame.ts'

/** What differs between a real turn and a rehearsal. */
export interface TurnHost {
  /** Without this, each call has its result before the next starts. */
  runsCallsTogether?: boolean
  /** Ends the turn between two steps, for a message that the model should read now. */
  isSteered?(): boolean
  mayTakeStep?(): boolean
  /** The last moment to add to the transcript. */
  beforeRequest?(): void
  onCompacting?(): void
  onRequest?(context: ContextState, frame: Frame): void
  onProgress?(progress: ModelProgress): void
  onCall?(call: ToolCall, alongside?: ToolCall[]): void
  /** A call of a skill's tool has selected that skill. */
  onSelect?(skill: string): void
  /** Gives a tool's result, or nothing to end the turn there. */
  runTool(tool: Tool, args: unknown, frame: Frame, call?: ToolCall): Promise<ToolResult | undefined>
}
