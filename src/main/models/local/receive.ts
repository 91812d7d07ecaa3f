import { createHash } from 'node:crypto'
import { constants, createReadStream } from 'node:fs'
import { open, rename, rm } from 'node:fs/promises'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { fail, PrenticeError } from '../../../shared/errors.ts'
import { type Hub, refused, unreachable } from './hub.ts'
import { type HubFile, partialPlaceOf, placeOf, type Stored, sizeOf } from './store.ts'

const GGUF_MAGIC = 'GGUF'
const SILENCE_MS = 60_000
/** Tries in a row that bring no byte. */
const MAX_FRUITLESS = 3

export interface Receiving {
  hub: Hub
  model: Stored
  file: HubFile
  retryMs: number
  /** With the bytes of this file that are on disk. */
  onProgress(stage: 'receiving' | 'checking', receivedBytes: number): void
}

/** Fetches what is missing of one file, checks its hash, and gives it its name. */
export async function receiveFile(job: Receiving): Promise<void> {
  const { hub, model, file, retryMs, onProgress } = job
  const [place, partial] = [placeOf(model, file), partialPlaceOf(model, file)]
  // Also if another process has finished the same download meanwhile.
  const isDone = (): boolean => sizeOf(place) === file.bytes
  const received = (): number => sizeOf(partial) ?? 0

  for (let fruitless = 0; !isDone() && received() < file.bytes; ) {
    const before = received()
    const error = await receiveRest(job, before)
    hub.signal.throwIfAborted()
    fruitless = received() > before ? 0 : fruitless + 1
    if (fruitless === MAX_FRUITLESS) throw error instanceof PrenticeError ? error : unreachable(hub, error)
    if (fruitless) await sleep(retryMs * 2 ** fruitless, undefined, { signal: hub.signal })
  }
  let isIntact = false
  try {
    if (isDone()) return await rm(partial, { force: true })
    onProgress('checking', file.bytes)
    const hash = createHash('sha256')
    for await (const chunk of createReadStream(partial, { signal: hub.signal, highWaterMark: 2 ** 20 }))
      hash.update(chunk)
    isIntact = hash.digest('hex') === file.sha256
    if (isIntact && (await isGguf(partial))) return await rename(partial, place)
  } catch (error) {
    if (isDone()) return
    throw error
  }
  await rm(partial, { force: true })
  throw fail('failed', isIntact ? 'localModels.errors.notGguf' : 'localModels.errors.wrongHash', { file: file.path })
}

async function isGguf(path: string): Promise<boolean> {
  return (await text(createReadStream(path, { end: GGUF_MAGIC.length - 1 }))) === GGUF_MAGIC
}

/** One request. Returns why it ended, if trying again may help, and throws otherwise. */
async function receiveRest({ hub, model, file, onProgress }: Receiving, from: number): Promise<unknown> {
  const ended = new AbortController()
  const silence = setTimeout(() => ended.abort(new Error(`nothing came for ${SILENCE_MS / 1000} seconds`)), SILENCE_MS)
  const path = file.path.split('/').map(encodeURIComponent).join('/')
  // Bytes are written at their own position, so two processes that fetch one file write the same thing.
  const output = await open(partialPlaceOf(model, file), constants.O_WRONLY | constants.O_CREAT)
  let isWriting = false
  try {
    const response = await hub.fetch(`${hub.address}/${model.repo}/resolve/${model.revision}/${path}`, {
      headers: { range: `bytes=${from}-` },
      signal: AbortSignal.any([hub.signal, ended.signal]),
    })
    if (!response.ok) return refused(hub, model.repo, response)
    // A server that knows no ranges sends the whole file.
    let at = Number(/^bytes (\d+)-/.exec(response.headers.get('content-range') ?? '')?.[1] ?? 0)
    if (at > from || response.headers.get('content-type')?.startsWith('text/html')) {
      return fail('failed', 'localModels.errors.notAHub', { address: hub.address })
    }
    for await (const chunk of response.body ?? []) {
      silence.refresh()
      isWriting = true
      for (let rest = chunk.subarray(0, file.bytes - at); rest.length; ) {
        const { bytesWritten } = await output.write(rest, 0, rest.length, at)
        at += bytesWritten
        rest = rest.subarray(bytesWritten)
      }
      isWriting = false
      onProgress('receiving', at)
      if (at === file.bytes) break
    }
    return new Error('the connection closed early')
  } catch (error) {
    if (isWriting) throw error
    return error
  } finally {
    clearTimeout(silence)
    ended.abort()
    await output.close()
  }
}
