import { on } from 'node:events'
import { Worker } from 'node:worker_threads'
import { entryPath } from '../../base/entries.ts'
import { createPacer } from '../../base/slices.ts'
import { type Cache, CacheFailure } from './cache.ts'
import type { Entry, SkillFile } from './entry.ts'
import type { IndexRecord } from './read.ts'
import type { ReaderData, ReaderReply } from './read-worker.ts'

/** Few enough to save on the core's own thread without stalling a stream. */
const BATCH_SIZE = 32
const WORKER_BATCH_SIZE = 64
/** From this many files on, another thread is worth its start-up. */
const WORKER_FROM = 200
/** And a second. More would keep the cache's write lock from the core. */
const TWO_WORKERS_FROM = 1000

interface Destination {
  cache: Cache
  root: string
  signal: AbortSignal
}

/** Reads skills into the cache, and yields their entries batch by batch. */
export async function* readAll(files: SkillFile[], to: Destination): AsyncGenerator<Entry[]> {
  if (files.length >= WORKER_FROM) return yield* readInWorkers(files, to)
  if (files.length === 0) return
  // The YAML parser is slow to load, and a run with a warm cache never needs it.
  const read = (await import('./read.ts')).createReader()
  const pace = createPacer(to.signal)
  for (let start = 0; start < files.length; start += BATCH_SIZE) {
    const records: IndexRecord[] = []
    for (const file of files.slice(start, start + BATCH_SIZE)) {
      records.push(read(file))
      await pace()
    }
    // A copy, since a slice of a string keeps the whole file's text in memory.
    yield structuredClone(save(records, to))
  }
}

function save(records: IndexRecord[], { cache, root }: Destination): Entry[] {
  cache.save(root, records)
  return records.map(({ entry }) => entry)
}

async function* readInWorkers(files: SkillFile[], to: Destination): AsyncGenerator<Entry[]> {
  const { cache, root, signal } = to
  signal.throwIfAborted()
  const cacheFolder = cache.folder()
  const workerData: ReaderData = { root, cacheFolder }
  const readers = Array.from({ length: files.length < TWO_WORKERS_FROM ? 1 : 2 }, () => {
    const worker = new Worker(entryPath('skill-reader'), { workerData, execArgv: [] })
    return { worker, replies: on(worker, 'message', { signal }) }
  })
  const unread = [...files]
  const busy: typeof readers = []
  function giveWork(reader: (typeof readers)[number]): void {
    if (unread.length === 0) return
    reader.worker.postMessage(unread.splice(0, WORKER_BATCH_SIZE))
    busy.push(reader)
  }
  try {
    readers.forEach(giveWork)
    for (let reader = busy.shift(); reader; reader = busy.shift()) {
      const [reply] = (await reader.replies.next()).value as [ReaderReply]
      if (cache.folder() !== cacheFolder) throw new CacheFailure('The skill cache was deleted during indexing.')
      giveWork(reader)
      yield 'saved' in reply ? reply.saved : save(reply.unsaved, to)
    }
  } finally {
    await Promise.all(readers.map(({ worker }) => worker.terminate()))
  }
}
