import { randomUUID } from 'node:crypto'
import type { ContextState, Ending, TurnOrigin, TurnResult } from '../../../shared/contract/chats.ts'
import { fail } from '../../../shared/errors.ts'
import { type StoredMessage, shown } from '../../storage/stored-message.ts'
import type { Hub } from '../hub.ts'
import type { TurnPermissions } from '../service.ts'
import { LiveTurn } from './live-turn.ts'

/** One turn or slash command in this process, from when it is asked for until it has its result. */
export interface Run {
  /** Names the turn in the undo store. */
  id: string
  chatId: string
  origin: TurnOrigin
  permissions: TurnPermissions
  live: LiveTurn
  controller: AbortController
  /** Its message's id in the chat's queue, where the message stays until it is in the transcript. */
  queuedId?: number
  /** Its message need not wait for the end of the turn before it. */
  steers?: boolean
  /** It did not wait, and goes on with that turn's work. */
  hasTakenOver?: boolean
  /** Set by Stop and by quitting, which also keep the queued turns from starting. */
  haltedBy?: 'user' | 'app'
  added: StoredMessage[]
  /** How many it has given to subagents. */
  tasks: number
  /** The context of the request under way. It is stored with the reply, which saves a transaction. */
  context?: ContextState
  lastRequest?: { body: unknown; sentAt: number }
  ended: PromiseWithResolvers<TurnResult>
}

export function createRun(
  hub: Hub,
  chatId: string,
  { allow, allowedPaths, attended, askThrough, mayTakeStep, actingFor }: TurnPermissions,
  origin: TurnOrigin = { kind: 'user' },
): Run {
  const { parent } = hub.store.chats.get(chatId)
  if (parent && !actingFor) throw fail('forbidden', 'planning.subagent.readOnly', { id: parent.chatId })
  const live = new LiveTurn(hub, chatId)
  const controller = new AbortController()
  const permissions = { allow, allowedPaths, attended, askThrough, mayTakeStep, actingFor }
  return {
    id: randomUUID(),
    chatId,
    origin,
    permissions,
    live,
    controller,
    added: [],
    tasks: 0,
    ended: Promise.withResolvers(),
  }
}

export function lastReplyIdOf({ added }: Run): number {
  return added.findLast(({ role }) => role === 'assistant')?.id ?? 0
}

/** Gives the run its result: its last reply, or what its command printed. */
export function settle({ chatId, added, ended }: Run, ending: Ending): void {
  const said = added.findLast((m) => m.role === 'assistant' || (m.role === 'system' && m.kind === 'output'))
  ended.resolve({ chatId, ending, text: said?.content ?? '', messages: added.map((message) => shown(message)) })
}
