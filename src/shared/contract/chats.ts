import { z } from 'zod'
import type { Failure } from '../errors.ts'
import type { Phrase } from '../i18n/phrase.ts'
import type { Todo } from '../todos.ts'
import { type Form, formAnswerSchema } from './forms.ts'
import type { Attachment, CacheMiss, Call, Message, TokenUsage, TurnOrigin } from './messages.ts'
import { method } from './method.ts'
import type { Effort } from './names.ts'
import { effortSchema, type ModelRef, modelRefSchema } from './settings.ts'
import { answerSchema, type Question, TOOL_GROUPS } from './tools.ts'

export type * from './messages.ts'

const MAX_MESSAGE_CHARS = 20_000_000
export const MAX_ATTACHMENT_BYTES = 50 * 1024 * 1024
export const MAX_ATTACHMENTS = 20

/** A row of the chat list. */
export interface ChatSummary {
  id: string
  /** Empty until the first message. */
  title: string
  agentId: string
  /** Set for a subagent's chat, which is not listed and takes no messages but its parent's. */
  parentId?: string
  pinned: boolean
  /** No agent finds it from another chat. */
  private?: boolean
  createdAt: number
  updatedAt: number
  /** `asking`: a question waits for an answer. `elsewhere`: another process is running a turn in it. */
  activity: 'idle' | 'running' | 'asking' | 'elsewhere'
}

/**
 * How the last turn ended. `chats.resume` goes on from any ending but `done`: offer it as Retry after `failed` and
 * as Continue after the others. `length`: the reply was cut. `interrupted`: the app quit or crashed.
 */
export type Ending =
  { reason: 'done' | 'stopped' | 'step-limit' | 'length' | 'interrupted' } | { reason: 'failed'; failure: Failure }

/** What the model's context holds, in tokens. */
export interface ContextState {
  skills: string[]
  tools: string[]
  window: number
  /** The chat is compacted before a request would pass this. */
  limit: number
  used: number
  parts: { system: number; catalog: number; skills: number; tools: number; messages: number }
  /** Why the provider last had to read the chat again. */
  lastMiss?: CacheMiss
}

/** Text that is not sent yet. */
export interface Draft {
  text: string
  attachments: Attachment[]
}

export interface RunningSubagent {
  callId: string
  chatId: string
  title: string
  agent?: string
  /** How many calls it has made. */
  steps: number
  lastCall?: Call
  /** False while its report waits for those of earlier calls. */
  isRunning: boolean
}

export interface Asked {
  id: string
  /** The call that asks. */
  callId?: string
}

/** A turn that this process is running. */
export interface Turn {
  phase: 'thinking' | 'tool' | 'compacting'
  /** The reply so far. Empty again once that is stored and announced by `chats.message`. */
  text: string
  reasoning: string
  /** The running call, and the end of its output so far. */
  tool?: { callId: string; name: string; output: string }
  /** The ids of the calls that run together with it. */
  alongside?: string[]
  /** Those that these calls have started. */
  subagents?: RunningSubagent[]
  /** Answer with `chats.answer`. */
  question?: Question & Asked
  /** Answer with `chats.answerForm`. Only one question or form is open at a time. */
  form?: Form & Asked
  /** The provider failed, and is tried again at this time. */
  retry?: { attempt: number; at: number; cause: Phrase }
}

export interface Chat extends ChatSummary {
  /** The working folder. Without one the chat works in `scratchDir`. */
  cwd?: string
  scratchDir: string
  /** Chosen for this chat. Without one it uses the agent's model, or else the default. */
  model?: ModelRef
  /** Chosen for this chat. Without one it uses the agent's. */
  effort?: Effort
  /** As of the last request or command or, in the window, change of model, agent or folder. `chats.context` measures it afresh. */
  context?: ContextState
  /** Over all requests of the chat. */
  totals: TokenUsage
  draft: Draft
  /** Sent while the agent was working, in order. One that `steers` does not wait for the final answer. */
  queue: (Draft & { id: number; steers?: boolean })[]
  /** The todo list of the branch in view. */
  todos: Todo[]
  ending?: Ending
  turn?: Turn
  /** Who asked for that turn. */
  origin?: TurnOrigin
  /** The summary point in force, which is the one that can be edited or undone. */
  summaryId?: number
}

/** Consecutive messages of the branch in view, oldest first. */
export interface MessagePage {
  messages: Message[]
  hasOlder: boolean
  hasNewer: boolean
}

export interface SearchHit {
  chatId: string
  title: string
  /** Open the chat `around` it. Missing when only the title matches. */
  messageId?: number
  role?: Message['role']
  /** The message is on a branch that is not in view. `passage` shows it, and `switchBranch` goes there. */
  onOtherBranch: boolean
  excerpt: Excerpt
  createdAt: number
}

export interface Excerpt {
  before: string
  match: string
  after: string
}

/** Where in a message some words stand. */
export interface Passage {
  role: Message['role']
  onOtherBranch: boolean
  /** Into the message's own text. Missing where they are in a document or a call. */
  offset?: number
  attachment?: Attachment
  excerpt: Excerpt
}

export interface SlashCommand {
  /** Without the slash. */
  name: string
  /** Such as `<name> [arguments]`. */
  usage: string
  description: Phrase
  /** Its first argument is the name of any skill, or of an active one. */
  completes?: 'skill' | 'active-skill'
}

export interface TurnResult {
  chatId: string
  ending: Ending
  /** The last reply, or what the command printed. */
  text: string
  /** Everything that this turn added to the chat. */
  messages: Message[]
}

// It names a folder, on every system.
const newChatId = z
  .string()
  .regex(/^[\p{L}\p{N}_]([\p{L}\p{N}_.-]{0,62}[\p{L}\p{N}_-])?$/u, 'use up to 64 letters, digits, "_", "-" and "."')
  .refine((id) => !/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(id), 'Windows reserves this name')
const chat = z.object({ chatId: z.string() })
const message = chat.extend({ messageId: z.int() })
const messageText = z.string().max(MAX_MESSAGE_CHARS, `a message takes up to ${MAX_MESSAGE_CHARS} characters`)
const draft = {
  text: messageText,
  attachmentIds: z.array(z.string()).max(MAX_ATTACHMENTS, `a message takes up to ${MAX_ATTACHMENTS} files`).default([]),
}
const turnOptions = {
  /** Tools approved in advance. */
  allow: z.array(z.enum(TOOL_GROUPS)).default([]),
  /** Whether someone answers questions. If not, each is answered no. */
  attended: z.boolean().default(true),
}
/** During a turn with the same options, the model reads the message after its present step, not after its answer. */
const steer = z.boolean()

export const chatMethods = {
  /** Pinned chats first, then the most recently active. Empty ones are left out. */
  list: method(() =>
    z.object({
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(100_000).default(100),
      /** Also lists the chats that hold nothing but a draft. */
      withDrafts: z.boolean().default(false),
    }),
  ).returns<{ chats: ChatSummary[]; total: number }>(),
  /** With the `id` of a chat that exists, returns that chat as it is. */
  create: method(() =>
    z.object({
      id: newChatId.optional(),
      agentId: z.string().optional(),
      cwd: z.string().optional(),
      model: modelRefSchema.optional(),
    }),
  ).returns<Chat>(),
  get: method(() => chat).returns<Chat>(),
  /** `null` goes back to the scratch folder or the default model. A new model or agent serves the next request. */
  update: method(() =>
    chat.extend({
      title: z.string().trim().min(1).max(200).optional(),
      pinned: z.boolean().optional(),
      private: z.boolean().optional(),
      agentId: z.string().optional(),
      cwd: z.string().nullable().optional(),
      model: modelRefSchema.nullable().optional(),
      effort: effortSchema.nullable().optional(),
    }),
  ).returns<Chat>(),
  /** Stops its turn and hides it. `restore` brings it back for 30 days. */
  delete: method(() => chat).returns<void>(),
  restore: method(() => chat).returns<Chat>(),

  /** The newest messages, or those `before`, `after` or `around` a message id. */
  messages: method(() =>
    chat.extend({
      before: z.int().optional(),
      after: z.int().optional(),
      around: z.int().optional(),
      limit: z.int().min(1).max(1000).default(60),
    }),
  ).returns<MessagePage>(),
  /** One message with its whole text. */
  message: method(() => message).returns<Message>(),
  /** For the user's messages and the model's replies. */
  pinMessage: method(() => message.extend({ pinned: z.boolean() })).returns<void>(),

  /** Stores a message or runs a slash command, clears the draft and returns at once. During a turn it is queued. */
  send: method(() => chat.extend({ ...draft, ...turnOptions, steer: steer.default(true) })).returns<{
    queued: boolean
  }>(),
  /** Like `send`, but leaves the draft alone, waits for this turn's own result, and by default answers questions no. */
  run: method(() =>
    chat.extend({ ...draft, ...turnOptions, attended: z.boolean().default(false), steer: steer.default(false) }),
  ).returns<TurnResult>(),
  /** Retry and Continue: asks the model again from where the chat stands. No tool is run again. */
  resume: method(() => chat.extend(turnOptions)).returns<void>(),
  /** Resolves when the turn has ended. Queued messages go back into the draft, which is returned. */
  stop: method(() => chat).returns<Draft>(),
  answer: method(() => chat.extend({ questionId: z.string(), answer: answerSchema })).returns<void>(),
  /** Fails, and leaves the form open, if a value does not fit its field. */
  answerForm: method(() => chat.extend({ formId: z.string(), answer: formAnswerSchema })).returns<void>(),
  unqueue: method(() => chat.extend({ id: z.int() })).returns<void>(),

  /** Sends new text in place of one of the user's messages, as a branch. It keeps its attachments. */
  edit: method(() => message.extend({ text: draft.text, ...turnOptions })).returns<void>(),
  /** Answers again, as a branch, the request that this message is or replies to. */
  regenerate: method(() => message.extend(turnOptions)).returns<void>(),
  /** Brings this message into view, with the replies after it that were last used. */
  switchBranch: method(() => message).returns<void>(),

  editSummary: method(() => message.extend({ text: z.string().trim().min(1).max(200_000) })).returns<void>(),
  /** The model sees the summarised messages again. */
  undoSummary: method(() => message).returns<void>(),
  /** Measures the next request. It needs a model, and starts the MCP servers of active skills. */
  context: method(() => chat).returns<ContextState>(),
  /** The exact JSON body that the model last got. It is kept for the 20 chats used last. */
  lastRequest: method(() => chat).returns<{ json: string; sentAt: number } | undefined>(),

  /** An attachment that is taken out of the draft is deleted. */
  saveDraft: method(() => chat.extend(draft)).returns<void>(),
  /** Reads a pasted or dropped file, or refuses it with the reason. Pass its id to `saveDraft` and `send`. */
  attach: method(() =>
    chat.extend({
      name: z.string().min(1).max(255),
      bytes: z.custom<Uint8Array>((bytes) => ArrayBuffer.isView(bytes)),
    }),
  ).returns<Attachment>(),
  /** The picture as a `data:` URL, or the text drawn from the document. */
  attachment: method(() => chat.extend({ id: z.string() })).returns<{ dataUrl: string } | { text: string }>(),
  /** For `@`: paths in the working folder that match what follows it, best first. A folder's ends in `/`. */
  completePath: method(() => chat.extend({ query: z.string().max(1000) })).returns<string[]>(),
  /** Besides these, `/<skill> [arguments]` starts any skill. */
  commands: method(() => z.void()).returns<SlashCommand[]>(),

  /** Over all chats: matching titles, then the newest messages that hold every word. */
  search: method(() => z.object({ query: z.string().max(1000), limit: z.int().min(1).max(1000).default(50) })).returns<
    SearchHit[]
  >(),
  /**
   * The chats that best answer a question, each with its best message. With `agentId`, only those that this agent's
   * `search_chats` can find.
   */
  recall: method(() =>
    z.object({
      query: z.string().max(1000),
      agentId: z.string().optional(),
      limit: z.int().min(1).max(1000).default(10),
    }),
  ).returns<SearchHit[]>(),
  /** The text around `match` in a message of any branch, or around its start. It changes nothing. */
  passage: method(() => message.extend({ match: z.string().max(1000).optional() })).returns<Passage>(),
  /** Markdown holds the branch in view; JSON holds every permanent message of every branch. */
  export: method(() => chat.extend({ format: z.enum(['markdown', 'json']) })).returns<{
    fileName: string
    text: string
  }>(),
}

export interface ChatEvents {
  /** A chat is new or restored, or something in `Chat` changed, in any process. A draft is announced only as it begins or ends. */
  'chats.changed': Chat
  'chats.deleted': { chatId: string }
  /** A message was added at the end, or one with this id changed. */
  'chats.message': { chatId: string; message: Message }
  /** Load the messages again: the branch changed, temporary ones were deleted, or another process wrote. */
  'chats.reset': { chatId: string }
  /** The running turn's whole state, whenever it changes by more than a delta. */
  'chats.turn': { chatId: string; turn: Turn }
  /** Append to the turn's `text`, `reasoning` or `tool.output`. */
  'chats.delta': { chatId: string; to: 'text' | 'reasoning' | 'output'; delta: string }
  /** A request is going out with this context. */
  'chats.round': { chatId: string; context: ContextState }
  /** A tool asked for permission in a turn that nobody attends, and was told no. */
  'chats.refused': { chatId: string; question: Question }
  /** The turn, and any queued behind it, ended. */
  'chats.ended': { chatId: string; title: string; ending: Ending; parentId?: string; origin: TurnOrigin }
}
