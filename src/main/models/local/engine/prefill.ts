import type { Token } from 'node-llama-cpp'
import { type Slot, takeCheckpoint } from './slots.ts'

/** The library cannot be stopped inside a call, so a prompt is read in slices that take about this long. */
const SLICE_MS = 900
/** Flash attention on a CPU works in tiles of this many tokens. Smaller slices can halve its speed. */
const MIN_SLICE = 64

/** Brings a slot to hold exactly `tokens`, reading only what it lacks. Returns how many it already had. */
export async function prefill(
  slot: Slot,
  tokens: Token[],
  signal: AbortSignal,
  onProgress: (done: number) => void,
): Promise<number> {
  const { sequence } = slot
  const readBefore = sequence.tokenMeter.usedInputTokens
  await rewind(slot, sequence.compareContextTokens(tokens).firstDifferentIndex)
  const start = sequence.nextTokenIndex
  let slice = MIN_SLICE
  for (let at = start; at < tokens.length; at = sequence.nextTokenIndex) {
    signal.throwIfAborted()
    onProgress((at - start) / (tokens.length - start))
    const began = performance.now()
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, at + slice))
    const fitting = Math.floor((slice * SLICE_MS) / (performance.now() - began) / MIN_SLICE) * MIN_SLICE
    slice = Math.max(MIN_SLICE, Math.min(fitting, sequence.context.batchSize))
  }
  await takeCheckpoint(slot)
  return tokens.length - (sequence.tokenMeter.usedInputTokens - readBefore)
}

/**
 * Recurrent and sliding-window models go back only to a checkpoint. Asked for any other place, the library reads on
 * from the checkpoint before it, in one call.
 */
async function rewind(slot: Slot, shared: number): Promise<void> {
  const { sequence } = slot
  if (shared === sequence.nextTokenIndex) return
  slot.checkpoints = slot.checkpoints.filter((length) => length <= shared)
  const start = sequence.needsCheckpoints ? (slot.checkpoints.at(-1) ?? 0) : shared
  await sequence.eraseContextTokenRanges([{ start, end: sequence.nextTokenIndex }])
}
