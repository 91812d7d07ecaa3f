import type { CacheMiss } from '../../../shared/contract/messages.ts'
import { modelKey } from '../../models/service.ts'
import type { StoredPrefix } from '../../storage/stored-prefix.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { tokensOfTools, toolsOf } from '../context/active-skills.ts'
import type { Conversation } from '../context/conversation.ts'
import { plainEntryOf } from '../context/entries.ts'
import type { Frame } from '../context/frame.ts'
import { basisOf, createHead } from './head.ts'
import { imagesToDrop } from './image-budget.ts'
import { newsSince } from './news.ts'
import { isUnbroken, type Prefix, storedPrefix } from './prefix.ts'

/** Up to here, reading a chat again costs little, and declared tools serve a model better than late ones. */
const SHORT_CHAT_TOKENS = 4000

export interface PrefixPlan extends Prefix {
  /** Whether the head is that of the last request, and stored. */
  isKept: boolean
  /** To be stored with the last message, if the request is sent. */
  toStore?: StoredPrefix
}

/**
 * Decides how the next request begins. Providers cache by prefix, so a long chat keeps its system prompt and tools, and
 * hears of changes at its end. `forRoom` rewrites it in any case, which drops the additions that are out of date.
 */
export function planPrefix(conversation: Conversation, frame: Frame, forRoom = false): PrefixPlan {
  const { summary, messages, recent, leftOutThrough } = conversation.transcript
  const stored = storedPrefix(recent)
  const droppedImages = imagesToDrop(messages, stored?.head.droppedImages ?? [])
  const needsRecall =
    Boolean(summary ?? leftOutThrough) ||
    forRoom ||
    droppedImages.length > 0 ||
    frame.system.isCut ||
    frame.skills.some(({ sent, text }) => sent !== text) ||
    recent.some((message) => message.role === 'tool' && message.clipAt !== undefined)
  const lastReply = recent.findLast((message) => message.role === 'assistant')

  function rewrite(reason: CacheMiss, isLong: boolean): PrefixPlan {
    const isOpen = isLong && Boolean(lastReply ?? summary)
    const replaces = stored?.additions.at(-1)?.addition.id
    const head = createHead(conversation, frame, { reason, isOpen, droppedImages, needsRecall, replaces })
    return { head, additions: [], isKept: false, toStore: isLong ? { head } : undefined }
  }

  if (!stored) {
    const isOtherModel = lastReply && modelKey(lastReply.model) !== modelKey(frame.model.ref)
    const reason = summary ? 'compaction' : forRoom ? 'room' : isOtherModel ? 'model' : 'short'
    return rewrite(reason, summary !== undefined || droppedImages.length > 0 || !isShort(conversation, frame))
  }

  const basis = basisOf(conversation, frame)
  const outdated = (Object.keys(basis) as (keyof typeof basis)[]).find((key) => basis[key] !== stored.head.basis[key])
  const news =
    outdated ??
    (!isUnbroken(stored) ? 'branch' : undefined) ??
    (droppedImages.length > stored.head.droppedImages.length ? 'images' : undefined) ??
    (forRoom ? 'room' : newsSince({ conversation, frame, prefix: stored, needsRecall }))
  if (typeof news === 'string') return rewrite(news, true)
  const last = recent.at(-1)
  if (!news || !last) return { ...stored, isKept: true }
  return {
    head: stored.head,
    additions: [...stored.additions, { after: last, addition: news }],
    isKept: true,
    toStore: { ...last.prefix, additions: [...(last.prefix?.additions ?? []), news] },
  }
}

/** The catalog does not count: it comes first in a request, so adding a tool leaves it cached. */
function isShort(conversation: Conversation, { system, skills }: Frame): boolean {
  const texts = [system.text, ...skills.map(({ sent }) => sent)]
  let room = SHORT_CHAT_TOKENS - estimateTokens(texts.join('')) - tokensOfTools(toolsOf(skills))
  return (
    conversation.transcript.recent.every((message) => (room -= plainEntryOf(conversation, message).tokens) >= 0) &&
    room >= 0
  )
}
