import { statfs } from 'node:fs/promises'
import type { DownloadProgress } from '../../../shared/contract/local-models.ts'
import { fail, failureOf } from '../../../shared/errors.ts'
import { sizeText } from '../../../shared/quantities.ts'
import type { LocalDeps } from './deps.ts'
import { type Hub, hubAddress, lookUp } from './hub.ts'
import { parseHubName } from './hub-names.ts'
import { listedModel } from './listed.ts'
import { receiveFile } from './receive.ts'
import { bytesOf, findStored, isWhole, type Manifest, type Stored, storeManifest, totalBytes } from './store.ts'

/** Left free, so that chats can still be saved. */
const SPARE_BYTES = 200e6
const REPORT_MS = 250
/** The time left is reckoned from the speed over this long. */
const SPEED_MS = 15_000

export interface Downloads {
  /** Gives nothing if it is paused. A second call for the same model waits for the first. */
  start(name: string): Promise<Stored | undefined>
  /** Keeps what has come. */
  pause(name: string): Promise<void>
  isRunning(name: string): boolean
}

interface Running {
  /** As it was asked for, and once known, as it is stored. */
  names: string[]
  stop: AbortController
  result: Promise<Stored | undefined>
}

export function createDownloads(deps: LocalDeps): Downloads {
  const running = new Set<Running>()
  const find = (name: string): Running | undefined => [...running].find(({ names }) => names.includes(name))
  const changed = (): void => deps.events.emit('localModels.changed', undefined)
  deps.onClose(async () => {
    await Promise.allSettled([...running].map(({ result }) => result))
  })

  async function download(name: string, names: string[], hub: Hub): Promise<Stored | undefined> {
    const known = findStored(deps, name)
    // With no byte to keep, the hub is asked again: the file may have been replaced since.
    const model = known && bytesOf(known).receivedBytes ? known : await begin(deps, hub, name)
    const twin = names.includes(model.name) ? undefined : find(model.name)
    if (twin) return twin.result
    names.push(model.name)
    changed()
    if (!isWhole(model)) await receive(deps, hub, model)
    return model
  }

  /** Someone who chooses a mirror because a download crawls wants that download to use it. */
  async function followingHub(name: string, names: string[], signal: AbortSignal): Promise<Stored | undefined> {
    for (;;) {
      const [address, moved] = [hubAddress(deps), new AbortController()]
      const stopListening = deps.events.on('settings.changed', () => hubAddress(deps) !== address && moved.abort())
      try {
        return await download(name, names, {
          address,
          fetch: deps.fetch,
          signal: AbortSignal.any([signal, moved.signal]),
        })
      } catch (error) {
        if (signal.aborted) return undefined
        if (!moved.signal.aborted) throw error
      } finally {
        stopListening()
      }
    }
  }

  return {
    start(name) {
      const twin = find(name)
      if (twin) return twin.result
      const [names, stop] = [[name], new AbortController()]
      const signal = AbortSignal.any([stop.signal, deps.closing])
      const result = followingHub(name, names, signal).finally(() => {
        running.delete(entry)
        changed()
      })
      const entry = { names, stop, result }
      running.add(entry)
      changed()
      return result
    },
    async pause(name) {
      const entry = find(name)
      entry?.stop.abort()
      await Promise.allSettled([entry?.result])
    },
    isRunning: (name) => Boolean(find(name)),
  }
}

async function begin(deps: LocalDeps, hub: Hub, name: string): Promise<Stored> {
  const manifest = await manifestOf(hub, name)
  const stored = findStored(deps, manifest.name)
  if (stored && bytesOf(stored).receivedBytes) return stored
  await checkRoom(deps, totalBytes(manifest))
  return storeManifest(deps, manifest)
}

async function manifestOf(hub: Hub, name: string): Promise<Manifest> {
  const listed = listedModel(name)
  const wanted = listed ?? parseHubName(name)
  if (!wanted) throw fail('invalid', 'localModels.errors.unknownName', { name })
  const manifest = await lookUp(hub, wanted).catch((error) => {
    // Publishers sometimes squash a repository's history, and the listed commit goes with it.
    if (!listed?.revision || failureOf(error).kind !== 'not-found') throw error
    return lookUp(hub, { ...listed, revision: undefined })
  })
  return { ...manifest, name: listed?.name ?? manifest.name }
}

async function checkRoom({ home }: LocalDeps, bytes: number): Promise<void> {
  // `models` may be a link to another disk.
  const { bavail, bsize } = await statfs(home.models).catch(() => statfs(home.root))
  if (bytes + SPARE_BYTES <= bavail * bsize) return
  const sizes = { needed: sizeText(bytes + SPARE_BYTES), free: sizeText(bavail * bsize) }
  throw fail('failed', 'localModels.errors.noRoom', { ...sizes, folder: home.models })
}

async function receive(deps: LocalDeps, hub: Hub, model: Stored): Promise<void> {
  const { bytes, receivedBytes } = bytesOf(model)
  await checkRoom(deps, bytes - receivedBytes)
  const { report, stop } = createReporter(deps, model.name, bytes)
  report('receiving', receivedBytes)
  const retryMs = Number(deps.env.PRENTICE_RETRY_MS) || 500
  let earlier = 0
  try {
    for (const file of model.files) {
      await receiveFile({ hub, model, file, retryMs, onProgress: (stage, done) => report(stage, earlier + done) })
      earlier += file.bytes
    }
  } finally {
    stop()
  }
}

function createReporter(
  { events }: LocalDeps,
  name: string,
  bytes: number,
): { report: (stage: DownloadProgress['stage'], receivedBytes: number) => void; stop: () => void } {
  let samples: { time: number; receivedBytes: number }[] = []
  let heldBack: NodeJS.Timeout | undefined
  const stop = (): void => clearTimeout(heldBack)

  function report(stage: DownloadProgress['stage'], receivedBytes: number): void {
    stop()
    const time = performance.now()
    if (stage === 'receiving' && time - (samples.at(-1)?.time ?? -Infinity) < REPORT_MS) {
      // If the download stalls now, this is the figure to show.
      heldBack = setTimeout(report, REPORT_MS, stage, receivedBytes)
      return
    }
    const [oldest] = samples
    const speed = oldest ? ((receivedBytes - oldest.receivedBytes) * 1000) / (time - oldest.time) : 0
    samples = [...samples.filter((sample) => time - sample.time < SPEED_MS), { time, receivedBytes }]
    const secondsLeft = stage === 'receiving' && speed > 0 ? Math.ceil((bytes - receivedBytes) / speed) : undefined
    events.emit('localModels.downloading', { name, stage, receivedBytes, bytes, secondsLeft })
  }
  return { report, stop }
}
