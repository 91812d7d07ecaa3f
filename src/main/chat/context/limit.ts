import type { Composed } from './compose.ts'
import type { Conversation } from './conversation.ts'
import type { Frame } from './frame.ts'

/** Compacting before a lower step would cost more in lost detail than it saves. */
const MIN_PRICE_STEP = 100_000
/** Estimates can be this much too low. */
const PRICE_STEP_SHARE = 0.95

/** The size that no request may pass, in the model's own tokens. */
export function windowLimit({ deps }: Conversation, { window }: Frame): number {
  return Math.floor(window * deps.settings.get().compactAt)
}

/** The size at which a chat is compacted: that limit, or just before the model's price rises. */
export function compactionLimit(conversation: Conversation, frame: Frame, { tokens, parts }: Composed): number {
  const byWindow = windowLimit(conversation, frame)
  const step = frame.model.priceStepsAt ?? 0
  const fixed = (tokens - parts.messages) * frame.calibration.ratio
  // Where skills and tools alone come near the step, the chat would be compacted again and again.
  if (step < MIN_PRICE_STEP || fixed > step / 2) return byWindow
  return Math.min(byWindow, Math.floor(step * PRICE_STEP_SHARE))
}
