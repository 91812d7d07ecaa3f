import { z } from 'zod'
import { method } from './method.ts'

export const MAX_LISTED_FILES = 1_000_000

/**
 * Why Undo or Redo left a file as it is. `conflict`: it has changed since, and the two changes do not merge.
 * `already`: there was nothing to do. `not-kept`: the store has no copy. `failed`: the system refused.
 */
export type SkipReason = 'conflict' | 'already' | 'not-kept' | 'failed'

export interface FileChange {
  /** Names the file in calls, and in `desktop.open`. */
  path: string
  /** Relative within the turn's working folder, and in full elsewhere. */
  name: string
  /** A `repository` stands for all in one `.git`. A `regenerable` folder, such as `node_modules`, is never undone. */
  kind: 'file' | 'link' | 'folder' | 'repository' | 'regenerable'
  status: 'added' | 'changed' | 'deleted'
  undone: boolean
  /** Why the latest Undo or Redo passed it over. */
  skipped?: SkipReason
  /** It instructs agents, and other chats do not see this change until the owner keeps it. */
  waiting?: boolean
}

/** What one turn did to files. */
export interface TurnChanges {
  id: string
  chatId: string
  /** Counts the chat's turns that changed files, from 1. `/undo` takes it. */
  number: number
  /** The user's message, and one of the model's replies to it. */
  messageId: number
  replyId: number
  folder: string
  changedAt: number
  /** When any of it was last undone. */
  undoneAt?: number
  /** Prentice ended during a command, so what else changed until it next started may be listed too. */
  interrupted: boolean
  /** A command, a code skill or an MCP call changed files, so what the user saved while it ran is listed too. */
  byCommand: boolean
  /** These changed while one of the turn's jobs ran, perhaps by the user's hand. They are undone only on their own. */
  background?: boolean
  /** Of all its files. `undoable` and `undone` leave out regenerable folders. */
  counts: Record<FileChange['status'] | 'undoable' | 'undone' | 'skipped' | 'waiting', number>
  /** Those that wait or were skipped come first. */
  files: FileChange[]
}

export interface ChangeDiff {
  /** Unified diffs: more than one if someone else changed the file between the turn's changes, and none if it is not text. */
  patches: string[]
  bytes: { before?: number; after?: number }
  /** With a conflict: what has changed in the file since. */
  since?: string
}

export interface Restored {
  /** `merged`: later changes to the file were kept. */
  files: { name: string; merged: boolean }[]
  skipped: { name: string; reason: SkipReason; cause?: string }[]
}

export interface StoreUsage {
  bytes: number
  /** The setting, or less if the disk is nearly full. */
  budgetBytes: number
  turns: number
}

const turn = z.object({ turnId: z.string() })
const file = turn.extend({ path: z.string() })
/** Without `paths`, all of the turn's. A folder's path stands for all in it. */
const someFiles = turn.extend({ paths: z.array(z.string()).min(1).optional() })
const maxFiles = z.int().min(0).max(MAX_LISTED_FILES).default(MAX_LISTED_FILES)

export const checkpointMethods = {
  /** The chat's turns that changed files, oldest first: all, or those that hold one of these replies. */
  turns: method(() => z.object({ chatId: z.string(), replyIds: z.array(z.int()).optional(), maxFiles })).returns<
    TurnChanges[]
  >(),
  /** The turns of the branch in view that answer the request at or before this message, or follow it. */
  turnsFrom: method(() => z.object({ chatId: z.string(), messageId: z.int(), maxFiles })).returns<TurnChanges[]>(),
  diff: method(() => file).returns<ChangeDiff>(),

  /** Never overwrites what has changed since: that is merged or skipped. */
  undo: method(() => someFiles).returns<Restored>(),
  redo: method(() => someFiles).returns<Restored>(),
  /** For a conflict: writes what Undo or Redo would have brought back beside the file, and gives the new paths. */
  saveCopies: method(() => file).returns<string[]>(),

  /** The turns, of any chat, that wrote instructions or skills which other chats do not see yet; with only those files. */
  waiting: method(() => z.void()).returns<TurnChanges[]>(),
  /** Lets other chats see them. */
  keep: method(() => turn).returns<void>(),

  usage: method(() => z.void()).returns<StoreUsage>(),
  /** Drops all but what waits for review. */
  clear: method(() => z.void()).returns<void>(),
}

export interface CheckpointEvents {
  /** A turn's files were changed, undone, redone, kept or dropped from the store. */
  'checkpoints.changed': undefined
  /** Many files of a folder are being copied into the store. It ends with `done` equal to `total`. */
  'checkpoints.progress': { chatId?: string; done: number; total: number }
}
