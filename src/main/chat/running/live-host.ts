import { mkdirSync } from 'node:fs'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { NewMessage } from '../../storage/stored-message.ts'
import type { ToolResult } from '../../base/tool.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Hub } from '../hub.ts'
import type { TurnHost } from '../turn/host.ts'
import { unattendedContext } from '../turn/tool-context.ts'
import { lastReplyIdOf, type Run } from './run.ts'

/** How long Stop waits for a tool to wind down before going on without its result. */
const STOP_GRACE_MS = 3000

/** Lets the model hear what became of its proposals, and of its changes to files. */
export function deliverOutcomes({ deps }: Hub, chatId: string, append: (message: NewMessage) => unknown): void {
  deps.agents.deliverOutcomes(chatId, ({ proposalId, text }) => {
    append({ role: 'system', kind: 'event', content: text, proposalId })
  })
  deps.checkpoints.deliverUndos(chatId, (content) => {
    append({ role: 'system', kind: 'event', content, phrase: phrase('checkpoints.told') })
  })
}

/** Runs tools for real, and shows the turn as it goes. */
export function liveHost(hub: Hub, run: Run, conversation: Conversation): TurnHost {
  const { deps } = hub
  const { chatId, live, permissions } = run
  const { transcript, signal } = conversation
  let hasWarned = false
  const warnings = new Set<string>()

  return {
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
    onCall: ({ id, name }) => live.enter('tool', { tool: { callId: id, name, output: '' } }),
    async runTool(tool, args, frame) {
      mkdirSync(conversation.scratchDir, { recursive: true })
      const unattended = unattendedContext(conversation, frame)
      const finished = new AbortController()
      const over = AbortSignal.any([signal, finished.signal])
      const isLive = () => !over.aborted
      const running = tool.run(args, {
        ...unattended,
        turn: { id: run.id, chatId, messageId: unattended.messageId, replyId: lastReplyIdOf(run) },
        allowed: permissions.allow,
        warn(warning) {
          if (isLive() && !warnings.has(warning.text)) transcript.note('warning', warning)
          warnings.add(warning.text)
        },
        ask(question) {
          if (permissions.attended && isLive()) return live.questions.ask(question, over)
          if (isLive()) deps.events.emit('chats.refused', { chatId, question })
          return unattended.ask(question)
        },
        askForm(form, withdrawn) {
          if (!permissions.attended) return unattended.askForm(form)
          return live.questions.askForm(form, withdrawn ? AbortSignal.any([over, withdrawn]) : over)
        },
        onOutput(text) {
          if (isLive()) live.stream('output', deps.secrets.redact(text))
        },
      })
      const givenUp = Promise.withResolvers<undefined>()
      let grace: NodeJS.Timeout | undefined
      const onStop = () => void (grace = setTimeout(() => givenUp.resolve(undefined), STOP_GRACE_MS))
      signal.addEventListener('abort', onStop)
      try {
        return (await Promise.race([running, givenUp.promise])) ?? stoppedResult(run)
      } catch (error) {
        if (signal.aborted) return stoppedResult(run)
        throw error
      } finally {
        finished.abort()
        signal.removeEventListener('abort', onStop)
        clearTimeout(grace)
        if (tool.writes) await deps.skills.catchUp().catch((error) => deps.log.error('Rescanning skills failed', error))
      }
    },
  }
}

function stoppedResult({ live }: Run): ToolResult {
  const output = live.turn.tool?.output
  const soFar = output ? ` Its last output:\n${output}` : ''
  return { text: `The turn was stopped during this call, so it may have run in part.${soFar}`, isError: true }
}
