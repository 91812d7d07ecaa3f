import { AsyncLocalStorage } from 'node:async_hooks'
import { EventEmitter, once } from 'node:events'
import type { ElicitRequestParams, ElicitResult } from '@modelcontextprotocol/client'

export interface Caller {
  signal: AbortSignal
  /** Puts a server's question to the user. Without it, the server hears that the question was cancelled. */
  elicit?(request: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult>
}

/** The request whose answer is being read. A question that comes as part of that answer is handled in its context. */
export const answering: AsyncLocalStorage<Caller> = new AsyncLocalStorage()

/** The requests under way in one session, which all chats share, and which of them a server's question is for. */
export class Callers {
  readonly #open = new Set<Caller>()
  readonly #asked = new Set<Caller>()
  readonly #events = new EventEmitter()

  get size(): number {
    return this.#open.size
  }

  add(caller: Caller): void {
    this.#open.add(caller)
  }

  delete(caller: Caller): void {
    this.#open.delete(caller)
    this.#events.emit('ended')
  }

  isAsked(caller: Caller): boolean {
    return this.#asked.has(caller)
  }

  async elicit(request: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult> {
    const caller = answering.getStore() ?? (await this.#lastOneLeft(signal))
    if (!caller?.elicit || !this.#open.has(caller)) return { action: 'cancel' }
    this.#asked.add(caller)
    return caller.elicit(request, signal).finally(() => this.#asked.delete(caller))
  }

  /**
   * A program of an older revision does not say which request a question belongs to. That one cannot end without the
   * answer, so the question waits until the others have. Where that tells nothing, it goes to nobody.
   */
  async #lastOneLeft(signal: AbortSignal): Promise<Caller | undefined> {
    const able = [...this.#open].filter(({ elicit }) => elicit)
    const suspects = able.length > 1 ? able.filter((caller) => !this.#asked.has(caller)) : able
    const left = (): Caller[] => suspects.filter((caller) => this.#open.has(caller))
    // Two waiting questions would wait for each other.
    if (this.#events.listenerCount('ended') > 0) return undefined
    while (left().length > 1) await once(this.#events, 'ended', { signal })
    return suspects.some((caller) => caller.signal.aborted) ? undefined : left()[0]
  }
}
