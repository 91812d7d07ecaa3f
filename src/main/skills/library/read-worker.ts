import { parentPort, workerData } from 'node:worker_threads'
import { CacheFailure, createCache } from './cache.ts'
import type { Entry, Place } from './entry.ts'
import { createReader, type Reading } from './read.ts'

export interface ReaderData {
  root: string
  /** Not set if only its holder can reach the cache. */
  cacheFolder: string | undefined
  isHolderWriting: Int32Array
}

export interface ReaderJob {
  places: Place[]
  /** Whether this reader has no more to do. */
  isLast: boolean
}

/** What could not be stored from here goes back whole, to the cache's holder, who can replace it. */
export type ReaderReply = { stored: Entry[] } | { unstored: Reading[] }

const { root, cacheFolder, isHolderWriting } = workerData as ReaderData
const cache = cacheFolder === undefined ? undefined : createCache(cacheFolder)
const read = createReader()

function store({ places, isLast }: ReaderJob): ReaderReply {
  const readings = places.map(read)
  if (!cache) return { unstored: readings }
  // SQLite keeps no queue of writers, so readers that never paused could keep the holder's thread waiting for seconds.
  Atomics.wait(isHolderWriting, 0, 1)
  try {
    cache.save(root, readings)
    if (isLast) cache.flush()
    return { stored: readings.map(({ entry }) => entry) }
  } catch (error) {
    if (error instanceof CacheFailure) return { unstored: readings }
    throw error
  }
}

parentPort?.on('message', (job: ReaderJob) => parentPort?.postMessage(store(job)))
