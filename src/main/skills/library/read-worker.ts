import { parentPort, workerData } from 'node:worker_threads'
import { CacheFailure, createCache } from './cache.ts'
import type { Entry, SkillFile } from './entry.ts'
import { createReader, type IndexRecord } from './read.ts'

export interface ReaderData {
  root: string
  /** Not set if only the core's thread can reach the cache. */
  cacheFolder: string | undefined
}

/** What cannot be saved from here goes back whole to the core's thread, which can replace a failed cache. */
export type ReaderReply = { saved: Entry[] } | { unsaved: IndexRecord[] }

const { root, cacheFolder } = workerData as ReaderData
const cache = cacheFolder === undefined ? undefined : createCache(cacheFolder)
const read = createReader()

function save(records: IndexRecord[]): ReaderReply {
  if (!cache) return { unsaved: records }
  try {
    cache.save(root, records)
    return { saved: records.map(({ entry }) => entry) }
  } catch (error) {
    if (error instanceof CacheFailure) return { unsaved: records }
    throw error
  }
}

parentPort?.on('message', (files: SkillFile[]) => parentPort?.postMessage(save(files.map(read))))
