import type { Draft, TurnResult } from '../../../shared/contract/chats.ts'
import { fail } from '../../../shared/errors.ts'
import { attachmentsOf, type StoredMessage } from '../../storage/stored-message.ts'
import type { Hub } from '../hub.ts'
import { addRequest, endingOf, type Job, resumeJob, turnJob, warn } from './jobs.ts'
import type { Run, TurnOptions } from './run.ts'
import { startRun } from './runner.ts'

/** Queues the message, and starts on it unless a turn is running. */
export function send(
  hub: Hub,
  chatId: string,
  { onAccepted, ...draft }: Draft & { onAccepted?(): void },
  options: TurnOptions,
): { queued: boolean; ended: Promise<TurnResult> } {
  requireContent(draft)
  const enqueue = (run: Run): undefined => {
    run.optionsOf.set(hub.store.unsent.enqueue(chatId, draft), options)
    onAccepted?.()
  }
  const running = hub.runs.get(chatId)
  if (!running) return { queued: false, ended: startRun(hub, chatId, options, enqueue).ended.promise }
  enqueue(running)
  hub.announce(chatId)
  return { queued: true, ended: running.ended.promise }
}

export function resume(hub: Hub, chatId: string, options: TurnOptions): void {
  startRun(hub, chatId, options, (run) => resumeJob(hub, run, options))
}

export function edit(
  hub: Hub,
  chatId: string,
  { messageId, text }: { messageId: number; text: string },
  options: TurnOptions,
): void {
  const { messages } = hub.store
  const { message } = messages.get(chatId, messageId)
  if (message.role !== 'user') throw fail('invalid', 'conversation.errors.notUsersMessage')
  const draft = requireContent({ text, attachments: attachmentsOf(message) })
  branch(hub, chatId, options, (run) => {
    messages.reveal(chatId, messageId)
    messages.hideFrom(chatId, messageId)
    addRequest(hub, run, draft, editedSkillState(message, text))
    return turnJob(hub, run, options)
  })
}

export function regenerate(hub: Hub, chatId: string, messageId: number, options: TurnOptions): void {
  const { messages } = hub.store
  let request = messages.get(chatId, messageId)
  while (request.message.role !== 'user') {
    if (!request.parentId) throw fail('invalid', 'conversation.errors.notUsersMessage')
    request = messages.get(chatId, request.parentId)
  }
  const requestId = request.message.id
  branch(hub, chatId, options, (run) => {
    messages.reveal(chatId, messageId)
    const original = messages.successor(chatId, requestId)
    messages.hideFrom(chatId, requestId + 1)
    return () =>
      turnJob(hub, run, options)().catch((error) => {
        if (!original || run.added.some((added) => added.keepContext)) throw error
        // Ended before it had a branch to show, it would leave no way back to the original.
        messages.reveal(chatId, original.id)
        hub.deps.events.emit('chats.reset', { chatId })
        const ending = endingOf(hub, run, error)
        if (ending.reason !== 'failed') return { ending: { reason: 'done' }, wasTurn: false }
        warn(hub, run, ending.failure)
        return { ending, wasTurn: false }
      })
  })
}

function branch(hub: Hub, chatId: string, options: TurnOptions, fork: (run: Run) => Job): void {
  startRun(hub, chatId, options, fork)
  hub.deps.events.emit('chats.reset', { chatId })
}

/** A message that started a skill still does once edited, with its new arguments, if it is still that command. */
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
