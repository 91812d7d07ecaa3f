import { homedir } from 'node:os'
import { join } from 'node:path'
import { styleText } from 'node:util'
import { defaultHomeRoot } from '../../main/base/home.ts'
import { failureOf } from '../../shared/errors.ts'
import { shorten } from '../../shared/shorten.ts'
import type { Invocation } from '../action.ts'
import { onStopSignal } from '../interrupt.ts'
import { offerLocalModel } from '../models/offer.ts'
import { complete } from './complete.ts'
import { followJobs } from './jobs.ts'
import { LineReader } from './line-reader.ts'
import { allowedBy, type ChatOptions, discardIfUnused, openChat } from './open-chat.ts'
import { takeTurn } from './take-turn.ts'

const RECAP_MESSAGES = 6
const RECAP_CHARS = 600

export async function chat(invocation: Invocation<ChatOptions>): Promise<void> {
  const { app, terminal, options } = invocation
  const { t, notice, interactive } = terminal
  const { chats } = app.api
  allowedBy(options)
  if (interactive && !(await app.api.models.overview()).defaultModel) {
    await offerLocalModel(invocation)
    if (process.exitCode) return
  }
  const opened = await openChat(invocation)
  const chatId = opened.id
  if (interactive) {
    notice(t('conversation.cli.banner', { id: chatId, folder: opened.cwd ?? opened.scratchDir }))
    await recap(invocation, chatId)
    const reason = opened.ending?.reason
    if (reason && reason !== 'done' && reason !== 'failed') {
      notice(`${t(`conversation.cli.endings.${reason}`)} ${t('conversation.cli.goOnInChat')}`, 'yellow')
    }
  }

  let isBusy = false
  let interrupts = 0
  function onInterrupt(): void {
    if (++interrupts > 1 || !interactive) reader.close()
    if (isBusy) {
      reader.dropTypedAhead()
      chats.stop({ chatId }).catch((error) => terminal.failure(failureOf(error)))
    } else if (interrupts === 1) {
      notice(`\n${t('conversation.cli.leaveHint')}`)
      reader.redraw()
    }
  }
  const reader = new LineReader({
    isTerminal: interactive,
    historyFile: join(defaultHomeRoot(process.env, homedir()), 'chat-history'),
    complete: (line) => complete(app.api, chatId, line).catch(() => [[], line]),
    onInterrupt,
  })
  onStopSignal(() => {
    reader.close()
    if (isBusy) onInterrupt()
  })

  const stopFollowingJobs = followJobs(invocation, chatId, () => reader.redraw())
  const asking = { ...invocation, terminal: { ...terminal, ask: reader.answer.bind(reader) } }
  const prompt = styleText(['bold', 'cyan'], '› ', { stream: process.stderr })
  for (let text = await reader.message(prompt); text !== undefined; text = await reader.message(prompt)) {
    if (/^\/(exit|quit)\s*$/i.test(text)) break
    if (!text.trim()) continue
    ;[isBusy, interrupts] = [true, 0]
    try {
      const { ending } = await takeTurn(asking, {
        chatId,
        text,
        staysOpen: true,
        typed: interactive ? reader : undefined,
      })
      if (!interactive && ending.reason !== 'done') process.exitCode = 1
    } catch (error) {
      terminal.failure(failureOf(error))
      if (!interactive) process.exitCode = 1
    }
    ;[isBusy, interrupts] = [false, 0]
  }
  stopFollowingJobs()
  reader.close()

  if (!(await discardIfUnused(invocation, chatId)) && interactive)
    notice(t('conversation.cli.resumeHint', { id: chatId }))
}

/** The last few things said, for someone who comes back to a chat. */
async function recap({ app, terminal }: Invocation, chatId: string): Promise<void> {
  const { messages } = await app.api.chats.messages({ chatId })
  const said = messages.filter(({ role, content }) => content && (role === 'user' || role === 'assistant'))
  for (const { role, content } of said.slice(-RECAP_MESSAGES)) {
    const text = shorten(content, RECAP_CHARS)
    terminal.notice(role === 'user' ? `› ${text}` : text)
  }
}
