import { causeOf, fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { percentUsed } from '../../../shared/quantities.ts'
import { compact, messagesToSummarise, roomForMessages } from '../compaction/compact.ts'
import { compose } from '../context/compose.ts'
import { frameOf } from '../context/frame.ts'
import { compactionLimit } from '../context/limit.ts'
import { measure } from '../context/measure.ts'
import type { CommandContext } from './command.ts'

export async function compactNow({ conversation, args, t, print, onCompacting }: CommandContext): Promise<void> {
  const frame = await frameOf(conversation)
  const cached = compose(conversation, frame)
  const room = roomForMessages(frame, cached, compactionLimit(conversation, frame, cached))
  const messages = messagesToSummarise(conversation, room, true)
  if (messages.length === 0) return print(t('conversation.output.nothingToCompact'))
  onCompacting()
  try {
    await compact(conversation, frame, { messages, focus: args, cached })
  } catch (error) {
    throw fail('failed', 'conversation.errors.notCompacted', { cause: causeOf(error) })
  }
}

export function clearContext({ conversation }: CommandContext): void {
  conversation.transcript.note('clear', phrase('conversation.notes.cleared'), [])
  conversation.store.chats.update(conversation.chatId, { ending: undefined })
}

export async function showTokens({ conversation, t, print }: CommandContext): Promise<void> {
  const { used, window, limit, parts, lastMiss } = await measure(conversation)
  const { inputTokens, outputTokens, cachedTokens, cost } = conversation.store.chats.get(conversation.chatId).totals
  const number = (tokens: number) => tokens.toLocaleString('en')
  const lines = [
    t('conversation.output.context', {
      used: number(used),
      window: number(window),
      percent: percentUsed({ used, window }),
      limit: number(limit),
    }),
    ...(Object.keys(parts) as (keyof typeof parts)[]).map(
      (part) => `${number(parts[part]).padStart(9)}  ${t(`conversation.output.parts.${part}`)}`,
    ),
    t(inputTokens ? 'conversation.output.totals' : 'conversation.output.noTotals', {
      input: number(inputTokens),
      output: number(outputTokens),
      cached: number(cachedTokens),
      percent: Math.round((100 * cachedTokens) / (inputTokens || 1)),
    }),
  ]
  if (lastMiss) lines.push(t('conversation.output.lastMiss', { reason: t(`conversation.misses.${lastMiss}`) }))
  if (cost !== undefined) lines.push(t('conversation.output.cost', { cost: cost.toFixed(cost < 1 ? 4 : 2) }))
  print(lines.join('\n'))
}
