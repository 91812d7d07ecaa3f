import type { MessagePort } from 'node:worker_threads'
import type { Appearance } from '../../shared/contract/desktop.ts'
import type { Outcome } from '../../shared/errors.ts'
import type { Keychain } from '../settings/secrets.ts'

export interface ThreadData {
  home: string
  corePort: MessagePort
  hostPort: MessagePort
}

/** What Electron's main thread asks of the core's thread. */
export interface CoreThread {
  call(domain: string, name: string, input: unknown): Promise<Outcome<unknown>>
  close(): Promise<void>
}

export interface RelayedRequest {
  id: number
  url: string
  method: string
  headers: [string, string][]
  body: ArrayBuffer | string | undefined
  redirect: RequestRedirect
}

export interface RelayedHead {
  status: number
  headers: [string, string][]
}

/** What the core's thread asks of Electron, which only the main thread can reach. */
export interface Host extends Keychain {
  describe(): Promise<{ locale: string; hasKeychain: boolean }>
  applyAppearance(appearance: Appearance): Promise<void>
  fetch(request: RelayedRequest): Promise<RelayedHead>
  /** The next bytes of a response, or nothing at its end. The server is read no faster than this is called. */
  readBody(id: number): Promise<Uint8Array | undefined>
  /** Ends a request, and forgets it. */
  abortFetch(id: number): void
  isProxied(url: string): Promise<boolean>
}
