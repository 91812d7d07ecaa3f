import type { Form, FormOutcome } from '../../shared/contract/forms.ts'
import type { Answer, Question, ToolCard, ToolGroup } from '../../shared/contract/tools.ts'
import type { Phrase } from '../../shared/i18n/phrase.ts'
import type { AgentVersion } from './agent-version.ts'

export interface Image {
  mediaType: string
  base64: string
  /** The attachment that it is stored as, once it is. */
  id?: string
}

export interface ToolSpec {
  name: string
  description: string
  /** JSON Schema. */
  parameters: Record<string, unknown>
}

export interface ToolContext {
  /** For a subagent's call, its parent's: they share grants, jobs, the scratch folder and Undo. */
  chatId: string
  /** The subagent's own chat, for what goes with its context. */
  subagentId?: string
  callId?: string
  /** The user's message that this turn answers. */
  messageId: number
  /** The turn whose Undo covers this call's changes, with the reply that made the call. */
  turn?: { id: string; chatId: string; messageId: number; replyId: number }
  agent: AgentVersion
  /** The chat's working folder, which is its scratch folder if it has no other. It exists. */
  cwd: string
  scratchDir: string
  activeSkills: { name: string; folder?: string }[]
  /** Approved in advance by `--allow`. */
  allowed: readonly ToolGroup[]
  /** If given, `files` is approved only in the working folder and under these paths. */
  allowedPaths?: readonly string[]
  signal: AbortSignal
  /** Waits for the user. With nobody there, the answer is no. Aborting `signal` takes the question back. */
  ask(question: Question, signal?: AbortSignal): Promise<Answer>
  /** Asks the user for choices or values, which fit their fields. Aborting `signal` takes the form back. */
  askForm(form: Form, signal?: AbortSignal): Promise<FormOutcome>
  /** Why a subagent could not call this tool with other arguments, such as the address that a redirect gives. */
  whyBarred?(args: Record<string, unknown>): Promise<string | undefined>
  /** Shows output while the tool is still running. */
  onOutput(text: string): void
  /** Shows the user a warning, once in a turn. */
  warn?(warning: Phrase): void
}

export interface ToolResult {
  /** For the model. */
  text: string
  isError?: boolean
  /** The error is that the turn was stopped, or the app closed. */
  stopped?: boolean
  /** It waited on something that is still running, so the same call again is no repetition. */
  isPoll?: boolean
  /** The real path of the file or folder that it worked on. */
  path?: string
  images?: Image[]
  card?: ToolCard
}

export interface Tool extends ToolSpec {
  /** What other agents call it. Skills written for them, and models trained on them, use these names. */
  aliases?: string[]
  /** Matches the text of a skill that calls for this tool without an alias. Selecting such a skill adds the tool. */
  impliedBy?: RegExp
  /** Whether it may write files, so that skills must be looked for again before the next request. */
  writes?: boolean
  /** Subagents do not get it. */
  isForParent?: boolean
  /** How a pattern in a subagent's file, as in `Write(docs/**)`, narrows it. Without this, a pattern allows no call. */
  patterns?: {
    allow(pattern: string, args: Record<string, unknown>, context: ToolContext): boolean | Promise<boolean>
    /** Tells the model how to write a call that fits. */
    advice?: string
  }
  /** Calls of one kind that follow each other in a reply run together. `reads` is for a tool that changes nothing. */
  runsWith?: 'reads' | 'subagents'
  /** For a tool that only calls another: the name of the one that these arguments mean. */
  standsFor?(args: Record<string, unknown>): string | undefined
  /** Checks its own arguments. A thrown error becomes an error result, so its message must help the model. */
  run(args: unknown, context: ToolContext): Promise<ToolResult>
}

/** The part of a call's context that puts questions to the user. */
export type Asker = Pick<ToolContext, 'signal' | 'ask' | 'askForm'>
