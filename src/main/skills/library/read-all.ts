import { on } from 'node:events'
import { availableParallelism } from 'node:os'
import { setImmediate } from 'node:timers/promises'
import { entryPath } from '../../core/entries.ts'
import type { Place } from './entry.ts'
import type { Reading } from './read.ts'

const BATCH_SIZE = 32
/** From this many files on, a thread of their own is worth its start-up. */
const WORKER_FROM = 200
const FILES_PER_WORKER = 3000
/** More would only wait for the one thread that stores what they read. */
const MOST_WORKERS = 3
const BATCHES_AHEAD = 4

/** Reads skills in batches small enough to store without stalling a stream. */
export async function* readAll(places: Place[], signal: AbortSignal): AsyncGenerator<Reading[]> {
  const batches = Array.from({ length: Math.ceil(places.length / BATCH_SIZE) }, (_, index) =>
    places.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
  )
  if (places.length >= WORKER_FROM) {
    const spareCores = Math.max(1, availableParallelism() - 1)
    const threads = Math.min(Math.ceil(places.length / FILES_PER_WORKER), MOST_WORKERS, spareCores)
    return yield* inWorkers(batches, threads, signal)
  }
  const read = (await import('./read.ts')).createReader()
  for (const batch of batches) {
    await setImmediate(undefined, { signal })
    // A copy, since a slice of a string keeps the whole file's text in memory.
    yield structuredClone(batch.map(read))
  }
}

async function* inWorkers(batches: Place[][], threads: number, signal: AbortSignal): AsyncGenerator<Reading[]> {
  const { Worker } = await import('node:worker_threads')
  signal.throwIfAborted()
  const readers = Array.from({ length: threads }, () => {
    const worker = new Worker(entryPath('skill-reader'), {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    })
    return { worker, replies: on(worker, 'message', { signal }) }
  })
  const readerOf = (index: number): (typeof readers)[number] => readers[index % threads] as (typeof readers)[number]
  try {
    let sent = 0
    for (const index of batches.keys()) {
      const ahead = Math.min(index + BATCHES_AHEAD * threads, batches.length)
      for (; sent < ahead; sent += 1) readerOf(sent).worker.postMessage(batches[sent])
      const [readings] = (await readerOf(index).replies.next()).value as [Reading[]]
      yield readings
      await setImmediate(undefined, { signal })
    }
  } finally {
    await Promise.all(readers.map(({ worker }) => worker.terminate()))
  }
}
