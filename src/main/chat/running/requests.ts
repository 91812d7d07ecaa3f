import type { Draft } from '../../../shared/contract/chats.ts'
import { fail } from '../../../shared/errors.ts'
import { attachmentsOf, type StoredMessage } from '../../storage/stored-message.ts'
import type { Hub } from '../hub.ts'
import type { StartedTurn, TurnPermissions, TurnRequest } from '../service.ts'
import { addRequest, endingOf, type Job, resumeJob, turnJob, warn } from './jobs.ts'
import { createRun, type Run } from './run.ts'
import { startRun, unqueue } from './runner.ts'

/** Queues the message, and starts on it unless a turn is running. `onAccepted` runs in the transaction that stores it. */
export function startTurn(hub: Hub, request: TurnRequest, onAccepted?: () => void): StartedTurn {
  const { text, attachments = [], origin, permissions, signal } = request
  signal?.throwIfAborted()
  const chatId = hub.store.chats.get(request.chatId).id
  const draft = requireContent({ text, attachments })
  const run = createRun(hub, chatId, permissions, origin)
  run.steers = request.steer
  const enqueue = (): undefined => {
    run.queuedId = hub.store.unsent.enqueue(chatId, draft)
    onAccepted?.()
    hub.waiting.add(run)
  }
  const queued = hub.runs.has(chatId)
  if (queued) {
    hub.store.atomically(enqueue)
    hub.announce(chatId)
  } else {
    startRun(hub, run, enqueue)
  }
  const stop = () => (hub.waiting.has(run) ? unqueue(hub, chatId, run.queuedId ?? 0) : run.controller.abort())
  signal?.addEventListener('abort', stop)
  return { queued, ended: run.ended.promise.finally(() => signal?.removeEventListener('abort', stop)) }
}

export function resume(hub: Hub, chatId: string, permissions: TurnPermissions): void {
  const run = createRun(hub, chatId, permissions)
  startRun(hub, run, () => resumeJob(hub, run))
}

export function edit(
  hub: Hub,
  chatId: string,
  { messageId, text }: { messageId: number; text: string },
  permissions: TurnPermissions,
): void {
  const { messages } = hub.store
  const { message } = messages.get(chatId, messageId)
  if (message.role !== 'user') throw fail('invalid', 'conversation.errors.notUsersMessage')
  const draft = requireContent({ text, attachments: attachmentsOf(message) })
  branch(hub, chatId, permissions, (run) => {
    messages.reveal(chatId, messageId)
    messages.hideFrom(chatId, messageId)
    addRequest(hub, run, draft, editedSkillState(message, text))
    if (message.pinned) messages.amend(chatId, run.added.find(({ role }) => role === 'user')?.id ?? 0, { pinned: true })
    return turnJob(hub, run)
  })
}

export function regenerate(hub: Hub, chatId: string, messageId: number, permissions: TurnPermissions): void {
  const { messages } = hub.store
  const requestId = messages.requestAt(chatId, messageId).id
  branch(hub, chatId, permissions, (run) => {
    messages.reveal(chatId, messageId)
    const original = messages.successor(chatId, requestId)
    messages.hideFrom(chatId, requestId + 1)
    return () =>
      turnJob(hub, run)().catch((error) => {
        if (!original || run.added.some((added) => added.keepContext)) throw error
        // With no new reply there is no branch to switch from, so the original is shown again.
        messages.reveal(chatId, original.id)
        hub.deps.events.emit('chats.reset', { chatId })
        const ending = endingOf(hub, run, error)
        if (ending.reason !== 'failed') return { ending: { reason: 'done' }, wasTurn: false }
        warn(hub, run, ending.failure)
        return { ending, wasTurn: false }
      })
  })
}

function branch(hub: Hub, chatId: string, permissions: TurnPermissions, fork: (run: Run) => Job): void {
  const run = createRun(hub, chatId, permissions)
  startRun(hub, run, () => fork(run))
  hub.deps.events.emit('chats.reset', { chatId })
}

/** An edited `/<skill> request` starts the same skill, with the new request, if it still begins with that command. */
function editedSkillState({ content, skillState }: StoredMessage, text: string): StoredMessage['skillState'] {
  const started = skillState?.at(-1)
  const command = content.slice(0, content.trimEnd().length - (started?.args?.length ?? 0)).trimEnd()
  if (!started || !`${text} `.replace(/\s/g, ' ').startsWith(`${command} `)) return undefined
  return skillState?.with(-1, { ...started, args: text.slice(command.length).trim() || undefined })
}

function requireContent(draft: Draft): Draft {
  if (!draft.text.trim() && draft.attachments.length === 0) throw fail('invalid', 'conversation.errors.emptyMessage')
  return draft
}
