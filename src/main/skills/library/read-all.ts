import { on } from 'node:events'
import { availableParallelism } from 'node:os'
import { setImmediate } from 'node:timers/promises'
import { entryPath } from '../../base/entries.ts'
import { type Cache, CacheFailure } from './cache.ts'
import type { Entry, Place } from './entry.ts'
import type { Reading } from './read.ts'
import type { ReaderData, ReaderJob, ReaderReply } from './read-worker.ts'

/** Few enough to store on the core's own thread without stalling a stream. */
const BATCH_SIZE = 32
const WORKER_BATCH_SIZE = 64
/** From this many files on, other threads are worth their start-up. */
const WORKERS_FROM = 200
/** One stores while the other reads. More would only wait for the cache, which takes one write at a time. */
const WORKERS = 2
const BATCHES_AHEAD = 2

interface Destination {
  cache: Cache
  root: string
  signal: AbortSignal
}

/** Reads skills into the cache, batch by batch. Many are stored from other threads, since a write may wait for the disk. */
export async function* readAll(places: Place[], to: Destination): AsyncGenerator<Entry[]> {
  if (places.length >= WORKERS_FROM) return yield* inWorkers(batchesOf(places, WORKER_BATCH_SIZE), to)
  const read = (await import('./read.ts')).createReader()
  for (const batch of batchesOf(places, BATCH_SIZE)) {
    await setImmediate(undefined, { signal: to.signal })
    // A copy, since a slice of a string keeps the whole file's text in memory.
    yield structuredClone(store(batch.map(read), to))
  }
}

function batchesOf(places: Place[], size: number): Place[][] {
  return Array.from({ length: Math.ceil(places.length / size) }, (_, at) => places.slice(at * size, (at + 1) * size))
}

function store(readings: Reading[], { cache, root }: Destination): Entry[] {
  cache.save(root, readings)
  return readings.map(({ entry }) => entry)
}

async function* inWorkers(batches: Place[][], to: Destination): AsyncGenerator<Entry[]> {
  const { cache, root, signal } = to
  const { Worker } = await import('node:worker_threads')
  signal.throwIfAborted()
  const threads = Math.min(WORKERS, availableParallelism())
  const cacheFolder = cache.folder()
  const readers = Array.from({ length: threads }, () => {
    const worker = new Worker(entryPath('skill-reader'), {
      workerData: { root, cacheFolder, isHolderWriting: cache.isWriting } satisfies ReaderData,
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
      for (; sent < ahead; sent += 1) {
        const job: ReaderJob = { places: batches[sent] ?? [], isLast: sent + threads >= batches.length }
        readerOf(sent).worker.postMessage(job)
      }
      const [reply] = (await readerOf(index).replies.next()).value as [ReaderReply]
      if (cache.folder() !== cacheFolder) throw new CacheFailure('The skill cache was deleted during indexing.')
      yield 'stored' in reply ? reply.stored : store(reply.unstored, to)
      await setImmediate(undefined, { signal })
    }
  } finally {
    await Promise.all(readers.map(({ worker }) => worker.terminate()))
  }
}
