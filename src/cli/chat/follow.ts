import type { Turn } from '../../shared/contract/chats.ts'
import type { Events } from '../../shared/contract/index.ts'
import type { Message } from '../../shared/contract/messages.ts'
import { engineText } from '../../shared/local-model-text.ts'
import { shortLine } from '../../shared/shorten.ts'
import { withoutIdLine } from '../../shared/subagent-report.ts'
import { todoLines } from '../../shared/todos.ts'
import type { Invocation } from '../action.ts'
import { askToOpen } from '../mcp/link.ts'
import { createStatusLine } from '../models/status-line.ts'
import { printable, printableProse } from '../terminal.ts'
import { askForm } from './forms.ts'
import { askPermission } from './questions.ts'

const ROW_CHARS = 160

const row = (text: string): string => shortLine(text, ROW_CHARS)

type ChatEvent = Extract<keyof Events, `chats.${string}`>

/**
 * Shows a chat's turns as they go, and puts its questions. Replies stream only to a terminal: a pipe could not take
 * back the start of a reply that is tried again, so it gets the final one from the caller. Returns what stops this.
 */
export function follow({ app, terminal, options }: Invocation, chatId: string): () => void {
  const { t, say } = terminal
  const streams = isStreaming(options)
  const calls = new Map<string, string>()
  /** The titles of the turn's subagents, by their chats. */
  const subagents = new Map<string, string>()
  const status = createStatusLine()
  let isMidLine = false
  let isReasoning = false
  let lastShown = 0
  let asked: string | undefined
  let lastRetry: string | undefined
  /** While a question is open, other calls' lines wait: under its prompt, they would look like what it asks about. */
  let held: Parameters<typeof terminal.notice>[] | undefined

  function endLine(): void {
    status.clear()
    if (isMidLine) process.stdout.write('\n')
    isMidLine = false
  }
  const notice: typeof terminal.notice = (text, style) => {
    if (held) return void held.push([text, style])
    endLine()
    terminal.notice(text, style)
  }
  function release(): void {
    const lines = held ?? []
    held = undefined
    for (const line of lines) notice(...line)
  }
  const on = <Type extends Exclude<ChatEvent, 'chats.changed'>>(type: Type, show: (event: Events[Type]) => void) =>
    app.on(type, (event) => event.chatId === chatId && show(event))

  function showMessage(message: Message): void {
    // A message is announced again when it changes.
    if (message.id <= lastShown) return
    lastShown = message.id
    endLine()
    if (message.role === 'assistant') {
      for (const { id, name, arguments: args } of message.toolCalls) calls.set(id, row(`${name} ${args}`))
      if (!streams && message.content && message.toolCalls.length > 0) notice(message.content)
    } else if (message.role === 'tool') {
      if (message.card?.kind === 'subagent') {
        const { chatId: id, title } = message.card
        notice(`  [${title}] ${row(withoutIdLine(message.content, id))}`, message.isError ? 'yellow' : 'dim')
        notice(`  ${t('planning.subagent.ended', { id })}`)
      } else if (message.isError) notice(`  ✗ ${row(message.content)}`, 'red')
      else if (message.card?.kind === 'todos') notice(todoLines(message.card.todos).replace(/^/gm, '  '), 'reset')
      else if (!message.card) notice(`  ${row(message.content)}`)
    } else if (message.role === 'system') {
      if (message.kind === 'summary') {
        const { messageCount: messages, tokensBefore: before, tokensAfter: after } = message
        notice(t('conversation.cli.compacted', { messages, before, after }))
      } else if (message.kind !== 'output') {
        notice(message.phrase ? say(message.phrase) : message.content, message.kind === 'warning' ? 'yellow' : 'dim')
      } else if (streams) {
        process.stdout.write(`${printable(message.content)}\n`)
      }
    }
  }

  /** Rejects if the user leaves instead of answering. */
  async function put({ question, form }: Turn): Promise<void> {
    const { chats } = app.api
    // An answer is refused if its question was taken back meanwhile.
    const ignore = () => {}
    if (question) {
      const ask = question.link ? askToOpen : askPermission
      const answer = await ask(terminal, question)
      if (answer) await chats.answer({ chatId, questionId: question.id, answer }).catch(ignore)
    } else if (form) {
      const answer = await askForm(terminal, form)
      await chats.answerForm({ chatId, formId: form.id, answer }).catch(ignore)
    }
  }

  const stops = [
    on('chats.message', ({ message }) => showMessage(message)),
    app.on('chats.message', ({ chatId: id, message }) => {
      if (!subagents.has(id) || message.role !== 'assistant') return
      for (const call of message.toolCalls)
        notice(`  [${subagents.get(id)}] → ${row(`${call.name} ${call.arguments}`)}`)
    }),
    on('chats.round', ({ context }) => {
      isReasoning = false
      lastRetry = undefined
      notice(t('conversation.cli.tools', { names: context.tools.join(', ') }))
    }),
    on('chats.delta', ({ to, delta }) => {
      if (to === 'reasoning' && !isReasoning) notice(t('conversation.cli.reasoning'))
      isReasoning ||= to === 'reasoning'
      if (to !== 'text' || !streams) return
      process.stdout.write(printableProse(delta))
      isMidLine = !delta.endsWith('\n')
    }),
    on('chats.turn', ({ turn }) => {
      const { phase, tool, alongside = [], retry, question, form } = turn
      const open = question ?? form
      if (held && open?.id !== asked) release()
      if (phase === 'compacting') notice(t('conversation.cli.compacting'))
      if (retry) {
        const seconds = Math.max(0, Math.ceil((retry.at - Date.now()) / 1000))
        const cause = say(retry.cause)
        // The search for what a server refuses announces each of its requests, with no wait between them.
        if (seconds > 0) notice(t('conversation.cli.retrying', { cause, seconds }), 'yellow')
        else if (cause !== lastRetry) notice(cause, 'yellow')
        lastRetry = cause
      }
      for (const callId of tool ? [tool.callId, ...alongside] : []) {
        if (calls.has(callId)) notice(`→ ${calls.get(callId)}`, 'cyan')
        calls.delete(callId)
      }
      for (const { chatId: id, title } of turn.subagents ?? []) subagents.set(id, title)
      if (!open || open.id === asked) return
      asked = open.id
      endLine()
      if (open.askedBy) notice(t('planning.subagent.askedBy', { title: open.askedBy }))
      held = []
      void put(turn)
        .catch(() => app.api.chats.stop({ chatId }))
        // The turn was stopped while the question was open.
        .catch(() => {})
    }),
    on('chats.refused', ({ question }) => {
      if (question.link?.kind === 'sign-in') {
        return notice(t('mcp.cli.loginHint', { server: question.title.values?.server }), 'yellow')
      }
      notice(t('conversation.cli.refused', { title: say(question.title), subject: row(question.subject) }), 'yellow')
      notice(t(question.group ? 'conversation.cli.allowHint' : 'conversation.cli.askHint', { group: question.group }))
    }),
    on('chats.ended', endLine),
    app.on('localModels.progress', (progress) => {
      if (progress.chatId !== chatId) return
      if (progress.stage === 'reading' && progress.done === 1) status.clear()
      else status.show(engineText(t, progress))
    }),
    app.on('checkpoints.progress', ({ chatId: id, done, total }) => {
      if (id !== chatId) return
      if (done === total) status.clear()
      else status.show(t('checkpoints.progress', { done, total }))
    }),
    app.on('skills.changed', (change) => change.notice && notice(say(change.notice))),
  ]
  return () => stops.forEach((stop) => stop())
}

export function isStreaming(options: { json?: boolean }): boolean {
  return Boolean(process.stdout.isTTY) && !options.json
}
