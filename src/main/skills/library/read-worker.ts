import { parentPort, workerData } from 'node:worker_threads'
import { CacheFailure, createCache } from './cache.ts'
import type { Entry, Place } from './entry.ts'
import { createReader, type Reading } from './read.ts'

export interface ReaderData {
  root: string
  /** Not set if only its holder can reach the cache. */
  cacheFolder: string | undefined
}

/** What could not be stored from here goes back whole, to the cache's holder, who can replace it. */
export type ReaderReply = { stored: Entry[] } | { unstored: Reading[] }

const { root, cacheFolder } = workerData as ReaderData
const cache = cacheFolder === undefined ? undefined : createCache(cacheFolder)
const read = createReader()

function store(readings: Reading[]): ReaderReply {
  if (!cache) return { unstored: readings }
  try {
    cache.save(root, readings)
    return { stored: readings.map(({ entry }) => entry) }
  } catch (error) {
    if (error instanceof CacheFailure) return { unstored: readings }
    throw error
  }
}

parentPort?.on('message', (places: Place[]) => parentPort?.postMessage(store(places.map(read))))
