import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 8

/** For a long loop: `if (slice.isOver()) await slice.next()` lets streams run, and ends the loop at close. */
export function startSlices(signal?: AbortSignal): { isOver(): boolean; next(): Promise<void> } {
  let started = performance.now()
  return {
    isOver: () => performance.now() - started > SLICE_MS,
    async next() {
      await setImmediate(undefined, { signal })
      started = performance.now()
    },
  }
}

/** Like `startSlices`, for a loop that awaits anyway: `await pace()`. It throws the signal's reason. */
export function createPacer(signal?: AbortSignal): () => Promise<void> | undefined {
  const slice = startSlices()
  return () => {
    signal?.throwIfAborted()
    return slice.isOver() ? slice.next() : undefined
  }
}
