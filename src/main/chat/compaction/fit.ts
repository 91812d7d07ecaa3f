import { causeOf, fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import { type Composed, compose } from '../context/compose.ts'
import { type Conversation, yieldToEventLoop } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'
import { compactionLimit, windowLimit } from '../context/limit.ts'
import { canKeepLastBatch, compact, messagesToSummarise, roomForMessages, sizeOf } from './compact.ts'
import { firstKept, firstKeptTurn } from './plan.ts'
import type { SummaryRequest } from './summarise.ts'

/** A summary is not worth a request to the model if it replaces less than this share of the room. */
const WORTHWHILE_SHARE = 0.1
/** What the remaining messages may fill after the oldest are left out, so that the next steps fit too. */
const LEFT_OUT_SHARE = 0.7
/** The user's own words are clipped only when the other messages would get less than this each. */
const FAIR_CAP = 150
const MIN_ROOM = 60

export interface Pressure {
  /** The provider has just refused a request as too large, so the chat is compacted whatever the estimate says. */
  overflowed: boolean
  /** The most estimated tokens that messages may take. */
  ceiling: number
  onCompacting(): void
}

/** The next request, within the window: as it is, or else compacted, and if that is not enough, clipped. */
export async function fit(conversation: Conversation, frame: Frame, pressure: Pressure): Promise<Composed> {
  const roomIn = (composed: Composed, limit: number) =>
    Math.min(roomForMessages(frame, composed, limit), pressure.ceiling)
  const extended = compose(conversation, frame)
  const limit = compactionLimit(conversation, frame, extended)
  const hardLimit = windowLimit(conversation, frame)
  await yieldToEventLoop(conversation)
  const fitsIn = (tokens: number) => !pressure.overflowed && extended.parts.messages <= roomIn(extended, tokens)
  if (fitsIn(conversation.summaryFailure ? hardLimit : limit)) return extended

  let composed = compose(conversation, frame, {})
  if (roomIn(composed, hardLimit) < MIN_ROOM) throw tooSmall(frame, composed)
  const target = roomIn(composed, limit)
  const older = messagesToSummarise(conversation, target, pressure.overflowed)
  const gain = older.reduce((sum, message) => sum + sizeOf(conversation, message), 0)
  const isWorthwhile = gain > (pressure.overflowed ? 0 : target * WORTHWHILE_SHARE)
  // After a failure the next try waits for the next turn, since a summary would skip the messages left out meanwhile.
  const mayTry = isWorthwhile && !conversation.summaryFailure
  if (mayTry) {
    pressure.onCompacting()
    await tryToCompact(conversation, frame, { messages: older, cached: pressure.overflowed ? undefined : extended })
  }
  const { summaryFailure: cause, transcript } = conversation
  // A rise in price is a reason to summarise, but none to leave anything out.
  if ((cause || !isWorthwhile) && fitsIn(hardLimit)) {
    if (cause && mayTry) transcript.note('warning', phrase('conversation.errors.notCompacted', { cause }))
    return extended
  }
  if (cause && isWorthwhile) {
    if (!transcript.leftOutThrough) transcript.note('warning', phrase('conversation.notes.leftOut', { cause }))
    leaveOutOldest(conversation, frame, roomIn(composed, hardLimit))
  }

  composed = compose(conversation, frame, {})
  const room = roomIn(composed, hardLimit)
  const fitting = composed.parts.messages <= room ? composed : squeeze(conversation, frame, room)
  if (!fitting) throw tooSmall(frame, composed)
  return fitting
}

async function tryToCompact(conversation: Conversation, frame: Frame, request: SummaryRequest): Promise<void> {
  try {
    await compact(conversation, frame, request)
  } catch (error) {
    conversation.signal.throwIfAborted()
    conversation.summaryFailure = causeOf(error, conversation.deps.secrets.redact)
  }
}

function leaveOutOldest(conversation: Conversation, frame: Frame, room: number): void {
  const { transcript } = conversation
  const { recent } = transcript
  const size = (message: StoredMessage) => sizeOf(conversation, message)
  const staying = recent.reduce((sum, message) => sum - size(message), compose(conversation, frame, {}).parts.messages)
  const cut = firstKept(recent, size, {
    messages: recent.length - 1,
    tokens: (room - staying) * LEFT_OUT_SHARE,
    keepsLastBatch: canKeepLastBatch(conversation, room),
  })
  const last = recent[firstKeptTurn(recent, cut) - 1]
  if (last) transcript.leaveOut(last.id)
}

/** Clips the largest messages, as little as will do. Pinned messages are spared, and the request longest. */
function squeeze(conversation: Conversation, frame: Frame, room: number): Composed | undefined {
  const { request } = conversation.transcript
  const attempts: { spares(message: StoredMessage): boolean; leastCap: number }[] = [
    { spares: (message) => message === request || message.pinned, leastCap: FAIR_CAP },
    { spares: (message) => message === request, leastCap: FAIR_CAP },
    { spares: () => false, leastCap: 0 },
  ]
  for (const { spares, leastCap } of attempts) {
    let best: Composed | undefined
    for (let [low, high] = [leastCap, room]; low <= high; ) {
      const cap = best ? Math.ceil((low + high) / 2) : low
      const tried = compose(conversation, frame, { cap: (message) => (spares(message) ? Infinity : cap) })
      if (tried.parts.messages <= room) [best, low] = [tried, cap + 1]
      else high = cap - 1
    }
    if (best) return best
  }
  return undefined
}

function tooSmall({ window, calibration }: Frame, { tokens, parts }: Composed): Error {
  const needed = Math.round((tokens - parts.messages) * calibration.ratio)
  return fail('invalid', 'conversation.errors.windowTooSmall', { window, needed })
}
