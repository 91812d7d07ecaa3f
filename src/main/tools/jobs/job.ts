import { setTimeout as sleep } from 'node:timers/promises'
import type { JobServer } from '../sandbox/servers.ts'
import { createOutput } from '../shell/output.ts'
import type { Ending, StoppedBy } from './ending.ts'

const UNREAD_BYTES = { head: 5000, tail: 20_000 }
const KEPT_BYTES = { head: 8000, tail: 2000 }
const MAX_WORD_BYTES = 4096
const MAX_PRINTED_LINKS = 3
const LOCAL_URL = /https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{2,5})(?:[/?][^\s"'<>)]*)?/g

interface JobOptions {
  chatId: string
  number: number
  command: string
  /** Whether Prentice learns its ports. Otherwise they are known only from what it prints. */
  isBridged: boolean
  /** Takes out colours and secrets. */
  clean(text: string): string
  onChange(): void
}

/** One background command: its output, its servers and how it ended. */
export class Job {
  readonly chatId: string
  readonly number: number
  readonly command: string
  ending: Ending | undefined
  readonly #options: JobOptions
  readonly #controller = new AbortController()
  readonly #ended = Promise.withResolvers<void>()
  readonly #kept = createOutput(KEPT_BYTES.head, KEPT_BYTES.tail)
  readonly #notes = new Set<string>()
  #unread = createOutput(UNREAD_BYTES.head, UNREAD_BYTES.tail)
  /** The last word waits for its end: half a key would not be recognised as one. */
  #unfinished: Buffer = Buffer.alloc(0)
  #printedBytes = 0
  #printed: URL[] = []
  #ports: JobServer[] = []
  #news = Promise.withResolvers<void>()
  #stoppedBy: StoppedBy | undefined

  constructor(options: JobOptions) {
    this.chatId = options.chatId
    this.number = options.number
    this.command = options.command
    this.#options = options
  }

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  get ended(): Promise<void> {
    return this.#ended.promise
  }

  /** Each with its link, which keeps the path of an address that the job printed, since that may hold its token. */
  get servers(): (JobServer & { link: string })[] {
    if (this.ending) return []
    const printed = [...new Set(this.#printed.map(({ port }) => Number(port)))].slice(0, MAX_PRINTED_LINKS)
    const ports = this.#options.isBridged ? this.#ports : printed.map((port) => ({ port, hostPort: port }))
    return ports.map((server) => {
      const url = this.#printed.find(({ port }) => Number(port) === server.port)
      const path = `${url?.pathname ?? '/'}${url?.search ?? ''}`
      return { ...server, link: `${url?.protocol ?? 'http:'}//localhost:${server.hostPort}${path}` }
    })
  }

  addOutput(chunk: Buffer): void {
    const bytes = Buffer.concat([this.#unfinished, chunk])
    const end = bytes.findLastIndex((byte) => byte <= 32) + 1
    this.#take(bytes, bytes.length - end > MAX_WORD_BYTES ? bytes.length : end)
  }

  /** For the model, with the next output. */
  addNote(note: string): void {
    this.#notes.add(note)
  }

  setPorts(ports: JobServer[]): void {
    this.#changeServers(() => void (this.#ports = ports))
  }

  /** What the model has not seen yet. */
  read(): { output: string; notes: string[] } {
    const unread = { output: this.#options.clean(this.#unread.text()).trimEnd(), notes: [...this.#notes] }
    this.#unread = createOutput(UNREAD_BYTES.head, UNREAD_BYTES.tail)
    this.#notes.clear()
    return unread
  }

  lastLines(count: number): string {
    return this.#options.clean(this.#kept.text()).trimEnd().split('\n').slice(-count).join('\n')
  }

  /** Until it ends or starts a server, at most. */
  async wait(seconds: number, signal: AbortSignal): Promise<void> {
    const over = new AbortController()
    const timeUp = sleep(seconds * 1000, undefined, { signal: AbortSignal.any([signal, over.signal]) })
    await Promise.race([this.ended, this.#news.promise, timeUp]).finally(() => over.abort())
  }

  stop(by: StoppedBy): Promise<void> {
    this.#stoppedBy ??= by
    this.#controller.abort()
    return this.ended
  }

  finish(exitCode: number | undefined): Ending {
    this.#take(this.#unfinished, this.#unfinished.length)
    this.ending = this.#stoppedBy ? { by: this.#stoppedBy } : { by: 'itself', exitCode }
    this.#ended.resolve()
    return this.ending
  }

  #take(bytes: Buffer, length: number): void {
    this.#unfinished = bytes.subarray(length)
    if (length === 0) return
    for (const output of [this.#unread, this.#kept]) output.add(bytes.subarray(0, length))
    const isEarly = this.#printedBytes < KEPT_BYTES.head
    this.#printedBytes += length
    if (!isEarly) return
    const addresses = this.#options.clean(this.#kept.text()).match(LOCAL_URL) ?? []
    const printed = addresses.flatMap((address) => URL.parse(address.replace(/[.,;]+$/, '')) ?? [])
    this.#changeServers(() => void (this.#printed = printed.filter(({ port }) => port)))
  }

  #changeServers(change: () => void): void {
    const before = this.servers
    change()
    const after = this.servers
    if (JSON.stringify(after) !== JSON.stringify(before)) this.#options.onChange()
    if (after.every(({ port }) => before.some((old) => old.port === port))) return
    this.#news.resolve()
    this.#news = Promise.withResolvers()
  }
}
