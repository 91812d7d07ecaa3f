import { on } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { entryPath } from '../../core/entries.ts'
import type { Place } from './entry.ts'
import type { Reading } from './read.ts'

const BATCH_SIZE = 16
/** From this many files on, a thread of their own is worth its start-up. */
const WORKER_FROM = 200
const BATCHES_AHEAD = 4

/** Reads skills in batches small enough to store without stalling a stream. */
export async function* readAll(places: Place[], signal: AbortSignal): AsyncGenerator<Reading[]> {
  const batches = Array.from({ length: Math.ceil(places.length / BATCH_SIZE) }, (_, index) =>
    places.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
  )
  if (places.length >= WORKER_FROM) return yield* inWorker(batches, signal)
  const read = (await import('./read.ts')).createReader()
  for (const batch of batches) {
    await setImmediate(undefined, { signal })
    // A copy, since a slice of a string keeps the whole file's text in memory.
    yield structuredClone(batch.map(read))
  }
}

async function* inWorker(batches: Place[][], signal: AbortSignal): AsyncGenerator<Reading[]> {
  const { Worker } = await import('node:worker_threads')
  const worker = new Worker(entryPath('skill-reader'), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  })
  try {
    const replies = on(worker, 'message', { signal })
    for (const batch of batches.slice(0, BATCHES_AHEAD)) worker.postMessage(batch)
    for (const index of batches.keys()) {
      const [readings] = (await replies.next()).value as [Reading[]]
      const ahead = batches[index + BATCHES_AHEAD]
      if (ahead) worker.postMessage(ahead)
      yield readings
      await setImmediate(undefined, { signal })
    }
  } finally {
    await worker.terminate()
  }
}
