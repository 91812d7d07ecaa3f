import { phrase } from '../../../shared/i18n/phrase.ts'
import { type NewMessage, newNote } from '../../storage/stored-message.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Hub } from '../hub.ts'
import type { TurnHost } from '../turn/host.ts'
import type { Run } from './run.ts'
import { createToolRunner } from './run-tool.ts'
import { isSteered } from './steering.ts'

/** Lets the model hear what became of its proposals, its jobs and its changes to files. */
export function deliverOutcomes({ deps }: Hub, chatId: string, append: (message: NewMessage) => unknown): void {
  deps.agents.deliverOutcomes(chatId, ({ proposalId, text }) => {
    append({ role: 'system', kind: 'event', content: text, proposalId })
  })
  deps.tools.jobs.deliverEndings(chatId, (content, shown) => append(newNote('event', shown, content)))
  deps.checkpoints.deliverUndos(chatId, (content) => append(newNote('event', phrase('checkpoints.told'), content)))
}

/** Runs tools for real, and shows the turn as it goes. */
export function liveHost(hub: Hub, run: Run, conversation: Conversation): TurnHost {
  const { deps } = hub
  const { chatId, live } = run
  const { transcript } = conversation
  let hasWarned = false

  return {
    runsCallsTogether: true,
    isSteered: () => isSteered(hub, run),
    mayTakeStep: run.permissions.mayTakeStep,
    beforeRequest: () => deliverOutcomes(hub, chatId, (message) => transcript.append(message)),
    onCompacting: () => live.enter('compacting'),
    onRequest(context, { model }) {
      const hasAnswered = () =>
        transcript.recent.some((m) => m.role === 'assistant' && m.model.model === model.ref.model)
      if (model.warning && !hasWarned && !hasAnswered()) transcript.note('warning', model.warning)
      hasWarned = true
      live.enter('thinking')
      run.context = context
      deps.events.emit('chats.round', { chatId, context })
    },
    onProgress(progress) {
      if (progress.type === 'request') run.lastRequest = { body: progress.body, sentAt: Date.now() }
      else if (progress.type === 'reset') live.enter('thinking')
      else if (progress.type !== 'retry') live.stream(progress.type, progress.delta)
      else {
        const { attempt, cause, waitMs } = progress
        live.enter('thinking', { retry: { attempt, cause, at: Date.now() + waitMs } })
      }
    },
    onCall({ id, name }, alongside = []) {
      live.enter('tool', { tool: { callId: id, name, output: '' }, alongside: alongside.map((call) => call.id) })
    },
    runTool: createToolRunner(hub, run, conversation),
  }
}
