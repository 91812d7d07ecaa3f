import type { TurnResult } from '../../shared/contract/chats.ts'
import { failureOf } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'
import { reviewProposal } from '../review.ts'
import { printableProse } from '../terminal.ts'
import { showChanges } from './changes.ts'
import { follow, isStreaming } from './follow.ts'
import type { LineReader } from './line-reader.ts'
import { allowedBy, type ChatOptions } from './open-chat.ts'

export interface Request {
  chatId: string
  text: string
  attachmentIds?: string[]
  /** Whether the user can go on by typing, or must run the command again. */
  staysOpen: boolean
  /** Where the user types during the turn. */
  typed?: Pick<LineReader, 'whenTyped'>
}

/** Sends one message, shows its turn and how it ended, and offers any change that the agent proposed for review. */
export async function takeTurn(
  invocation: Invocation<ChatOptions>,
  { staysOpen, ...request }: Request,
): Promise<TurnResult> {
  const { terminal, options } = invocation
  const stopFollowing = follow(invocation, request.chatId)
  const result = await runSteered(invocation, request).finally(stopFollowing)
  if (!isStreaming(options)) terminal.result(result, () => printableProse(result.text))
  if (result.messages.some(({ role }) => role === 'tool')) await showChanges(invocation, result, staysOpen)
  showEnding(invocation, result, staysOpen)
  await reviewProposals(invocation, result)
  await offerTrust(invocation, result)
  return result
}

/** Runs the message, and with it those that are typed meanwhile. Their results make one. */
async function runSteered(
  { app, terminal, options }: Invocation<ChatOptions>,
  { typed, ...request }: Omit<Request, 'staysOpen'>,
): Promise<TurnResult> {
  const how = { chatId: request.chatId, allow: allowedBy(options), attended: terminal.interactive }
  const later: Promise<TurnResult | void>[] = []
  const stopTaking = typed?.whenTyped((text) => {
    // A command waits for the end of the turn.
    if (text.startsWith('/')) return false
    if (!text.trim()) return true
    terminal.notice(terminal.t('planning.steering.told'))
    later.push(app.api.chats.run({ ...how, text, steer: true }).catch((error) => terminal.failure(failureOf(error))))
    return true
  })
  try {
    let result = await app.api.chats.run({ ...request, ...how })
    for (const running of later) {
      const next = await running
      const lastId = result.messages.at(-1)?.id ?? 0
      const added = next?.messages.filter(({ id }) => id > lastId) ?? []
      if (next && added.length > 0) result = { ...next, messages: [...result.messages, ...added] }
    }
    return result
  } finally {
    stopTaking?.()
  }
}

function showEnding({ terminal }: Invocation, { chatId: id, ending, messages }: TurnResult, staysOpen: boolean): void {
  const { t, notice } = terminal
  if (ending.reason === 'done') return
  if (ending.reason !== 'failed') {
    const hint = t(staysOpen ? 'conversation.cli.goOnInChat' : 'conversation.cli.goOnLater', { id })
    return notice(`${t(`conversation.cli.endings.${ending.reason}`)} ${hint}`, 'yellow')
  }
  const last = messages.at(-1)
  // A command's failure was shown as its warning, and left nothing to retry.
  if (last?.role === 'system' && last.content === ending.failure.text) return
  terminal.failure(ending.failure)
  notice(t(staysOpen ? 'conversation.cli.retryInChat' : 'conversation.cli.retryLater', { id }))
}

async function offerTrust(invocation: Invocation, { messages, ending }: TurnResult): Promise<void> {
  for (const message of messages) {
    const card = 'card' in message ? message.card : undefined
    if (card?.kind !== 'trust' || ending.reason === 'stopped') continue
    await (await import('../skills/trust.ts')).trustFromChat(invocation, card)
  }
}

async function reviewProposals(invocation: Invocation, { messages, ending }: TurnResult): Promise<void> {
  const { app, terminal } = invocation
  const proposed = messages.flatMap((message) =>
    'card' in message && message.card?.kind === 'proposal' ? [message.card.proposalId] : [],
  )
  for (const id of proposed) {
    if ((await app.api.agents.proposal({ id })).status !== 'pending') continue
    if (terminal.interactive && ending.reason !== 'stopped') await reviewProposal(invocation, id, {})
    else terminal.notice(terminal.t('conversation.cli.pending', { id }), 'yellow')
  }
}
