import type { Phrase } from '../../shared/i18n/phrase.ts'
import type { Store } from './store/store.ts'

/** The turn that a change counts in. */
export interface TurnRef {
  id: string
  chatId: string
  messageId: number
  replyId: number
  /** The real path of its working folder. */
  folder: string
}

/** The real paths that a tool call may change. */
export interface Scope {
  /** Folders of work. The latest snapshot of each is kept, so that the next is quick. */
  folders?: string[]
  /** A file that is about to be written, or the first of its folders that is missing. */
  file?: string
  /** It may last for days, so the store can be pruned meanwhile. */
  isBackground?: boolean
}

export interface Recording {
  /** What Undo could not bring back, if anything. */
  gap?: Phrase
  /** Adds all that has changed since it began to the turn. */
  end(): Promise<void>
  /** The call did not run after all. Then `end` does nothing. */
  cancel(): void
}

/** What a chat uses in place of a skill that another chat wrote and the owner has not kept. */
export interface StandIn {
  folder: string
  /** Holds the skill as it was. Missing if there was none. */
  copy?: string
}

/** Records what turns do to files, so that it can be undone. Until something is recorded, it opens and loads nothing. */
export interface Checkpoints {
  /** For this part's own handlers. */
  store(): Store
  isEmpty(): boolean
  /** Takes a snapshot, to compare with when the recording ends. */
  begin(turn: TurnRef, scope: Scope, signal: AbortSignal): Promise<Recording>
  /** Records what changes in these folders while a turn's job runs, until the returned function is called. */
  followJob(turn: TurnRef, job: number, folders: string[]): Promise<() => void>
  /** Says what Undo could not bring back in these folders, and starts their first snapshot in the background. */
  prepare(chatId: string, folders: string[]): Promise<Phrase | undefined>
  /** Marks the turn's last reply, under which its changes are shown, and keeps the store within its limits. */
  endTurn(turnId: string, replyId: number): void
  /** Hands over, once, what the model has not heard of the user's undos and redos. */
  deliverUndos(chatId: string, deliver: (text: string) => void): void
  /**
   * A file as this chat may read it for instructions: without what other chats wrote there and the owner has not
   * kept. Nothing if that is what the disk holds; neither `bytes` nor `link` if there would be no such file.
   */
  reviewed(chatId: string, path: string): Promise<{ bytes?: Buffer; link?: string } | undefined>
  /** The paths that `reviewed` may have an answer for. They may be deleted. */
  heldPaths(chatId: string): Promise<string[]>
  standIns(chatId: string): Promise<StandIn[]>
  /** Drops the checkpoints of a chat that is gone for good. */
  forgetChat(chatId: string): Promise<void>
}
