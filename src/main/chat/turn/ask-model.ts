import { isContinueNote } from '../../../shared/contract/messages.ts'
import { fail } from '../../../shared/errors.ts'
import { ContextOverflow, type ModelProgress, type ModelReply } from '../../models/service.ts'
import type { StoredReply } from '../../storage/stored-message.ts'
import type { Head } from '../../storage/stored-prefix.ts'
import { fit } from '../compaction/fit.ts'
import { recalibrated } from '../context/calibration.ts'
import { stateOf, toolNamesOf } from '../context/compose.ts'
import type { Conversation } from '../context/conversation.ts'
import { type Frame, frameOf } from '../context/frame.ts'
import { withoutTimeStamp } from '../context/times.ts'
import { sendFacts } from '../memory/sent-facts.ts'
import { tellOfReversals } from '../prefix/agent-changes.ts'
import { missOf } from '../prefix/misses.ts'
import { noteCutAttachments } from './cut-attachments.ts'
import type { TurnHost } from './host.ts'
import { markUnsentImages, noteLeftOut } from './left-out.ts'
import { resolveCalls } from './resolve-call.ts'
import { noteOnUnusableCall } from './unusable-call.ts'

/** After each overflow the chat is compacted and the request sent again, this many times in a row. */
const OVERFLOW_RETRIES = 2
/** When a compacted request is refused too, the share of its messages that the next may hold. */
const SHRINK = 0.5
const MIN_CEILING = 300
const HINT_QUERY_CHARS = 4000

/** What the provider's refusals have shown so far in this turn. */
export interface Bounds {
  window: number
  ceiling: number
}

export interface Step {
  frame: Frame
  reply: StoredReply
  /** The names of the tools that the request offered. */
  offered: string[]
}

/** Sends one request and adds the reply to the transcript. */
export async function askModel(conversation: Conversation, host: TurnHost, bounds: Bounds): Promise<Step> {
  for (let overflows = 0; ; overflows++) {
    const frame = await frameOf(conversation, bounds.window)
    tellOfReversals(conversation, frame.agent)
    await addHint(conversation, frame)
    await sendFacts(conversation, frame)
    const composed = await fit(conversation, frame, {
      overflowed: overflows > 0,
      ceiling: bounds.ceiling,
      onCompacting: () => host.onCompacting?.(),
    })
    const learn = (reportedTokens: number | undefined) => {
      if (reportedTokens) conversation.calibration = recalibrated(frame.calibration, composed.tokens, reportedTokens)
    }
    conversation.signal.throwIfAborted()
    const { head, toStore } = composed.plan
    const last = conversation.transcript.recent.at(-1)
    if (toStore && last) conversation.transcript.amend(last, { prefix: toStore })
    noteCutAttachments(conversation, composed)
    host.onRequest?.(stateOf(conversation, frame, composed), frame)

    let streamed = { text: '', reasoning: '' }
    const onProgress = (progress: ModelProgress) => {
      if (progress.type === 'retry' || progress.type === 'reset') streamed = { text: '', reasoning: '' }
      else if (progress.type !== 'request') streamed[progress.type] += progress.delta
      host.onProgress?.(progress)
    }
    try {
      const request = { ...composed.request, isContinuation: isContinuing(conversation) }
      const answer = await frame.model.complete(request, {
        signal: conversation.signal,
        onProgress,
        onProbe: conversation.addToTotals,
      })
      learn(answer.usage?.inputTokens)
      markUnsentImages(conversation.transcript, frame.model.ref.model, composed.request)
      noteLeftOut(conversation.transcript, frame.model.ref.model, answer.leftOut)
      const calls = await resolveCalls(conversation, frame, answer.message.toolCalls)
      const resolved = { ...answer, message: { ...answer.message, ...calls } }
      const reply = store(conversation, frame, head, resolved, answer.finish === 'length' ? 'length' : undefined)
      return { frame, reply, offered: toolNamesOf(composed) }
    } catch (error) {
      if (conversation.signal.aborted && streamed.text) {
        const message = { content: streamed.text, reasoning: streamed.reasoning || undefined, toolCalls: [] }
        store(conversation, frame, head, { message: { role: 'assistant', ...message } }, 'stopped')
      }
      if (!(error instanceof ContextOverflow)) throw error
      if (overflows === OVERFLOW_RETRIES) throw fail('failed', 'conversation.errors.overflow', { cause: error.message })
      const { requestTokens, contextWindow } = error.reported
      learn(requestTokens)
      bounds.window = Math.min(bounds.window, contextWindow ?? Infinity)
      if (overflows > 0) bounds.ceiling = Math.max(MIN_CEILING, Math.floor(composed.parts.messages * SHRINK))
    }
  }
}

function isContinuing({ transcript }: Conversation): boolean {
  const last = transcript.recent.findLast((message) => message.role !== 'system' || isContinueNote(message))
  return !!last && isContinueNote(last)
}

async function addHint({ transcript }: Conversation, { catalog }: Frame): Promise<void> {
  const last = transcript.newRequest
  // Whoever has just started a skill needs no others suggested.
  if (!last || last.hint || last.skillState) return
  const hint = await catalog.hint(last.content.slice(0, HINT_QUERY_CHARS))
  if (hint) transcript.amend(last, { hint })
}

function store(
  { transcript }: Conversation,
  { agent, model, skills }: Frame,
  head: Head,
  { message, usage, ...flags }: Omit<ModelReply, 'finish'>,
  incomplete: StoredReply['incomplete'],
): StoredReply {
  const note = message.toolCalls.length === 0 ? noteOnUnusableCall(flags) : undefined
  const reply = transcript.append({
    ...message,
    content: withoutTimeStamp(message.content).toWellFormed(),
    agentCommit: agent.commit,
    skills: skills.map(({ name }) => name),
    model: model.ref,
    usage,
    incomplete,
    headId: head.id,
    cacheMiss: missOf(transcript, head, { usage, ...flags }),
    hasUnusableCall: note && true,
  }) as StoredReply
  if (note) transcript.append(note)
  return reply
}
