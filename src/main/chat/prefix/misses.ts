import type { CacheMiss } from '../../../shared/contract/messages.ts'
import type { ModelReply } from '../../models/service.ts'
import type { Head } from '../../storage/stored-prefix.ts'
import type { Transcript } from '../context/transcript.ts'

/** Providers cache in blocks and leave small prompts out, so a shortfall smaller than this is no miss. */
const MIN_MISSED_TOKENS = 2048

/** Why the provider had to read the chat again for this reply, if it did. Call it before the reply is stored. */
export function missOf(
  { recent, summary }: Transcript,
  head: Head,
  { usage, leftOut }: Partial<ModelReply>,
): CacheMiss | undefined {
  const replies = recent.filter((message) => message.role === 'assistant')
  const last = replies.at(-1)
  if (!last) return summary && head.reason
  if (last.headId && last.headId !== head.id) return head.reason
  // A provider that has never reported a hit may have no cache, or may not say.
  if (!usage || !last.usage || !replies.some((reply) => reply.usage?.cachedTokens)) return undefined
  const missed = last.usage.inputTokens - usage.cachedTokens
  if (missed <= Math.max(MIN_MISSED_TOKENS, last.usage.inputTokens / 2)) return undefined
  return leftOut?.refusal ? 'refused' : 'expired'
}
