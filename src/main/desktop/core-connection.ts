import { setTimeout as sleep } from 'node:timers/promises'
import { MessageChannel, Worker } from 'node:worker_threads'
import { expose, wrap } from 'comlink'
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js'
import { app, dialog } from 'electron'
import type { Appearance } from '../../shared/contract/desktop.ts'
import type { AppEvent } from '../../shared/contract/index.ts'
import { entryPath } from '../base/entries.ts'
import type { Home } from '../base/home.ts'
import { hasKeychain, keychain } from './keychain.ts'
import { createSystemFetch } from './system-fetch.ts'
import type { CoreThread, Host, ThreadData } from './thread-contract.ts'

/** How long quitting waits for running turns to save and stop. */
const CLOSE_TIMEOUT_MS = 5000
/** Left to itself, V8 keeps tens of megabytes for short-lived objects after any burst of work. */
const YOUNG_HEAP_MB = 6

interface Connection {
  home: Home
  onEvent(event: AppEvent): void
  onAppearance(appearance: Appearance): Promise<void>
}

/** Starts the core in a thread of its own, so that no query, commit or search can hold up the window. */
export function connectCore({ home, onEvent, onAppearance }: Connection): CoreThread {
  const toCore = new MessageChannel()
  const toHost = new MessageChannel()
  const workerData: ThreadData = { home: home.root, corePort: toCore.port2, hostPort: toHost.port2 }
  const worker = new Worker(entryPath('core-thread'), {
    workerData,
    transferList: [toCore.port2, toHost.port2],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  })
  worker.on('message', onEvent).on('error', (error: Error) => {
    dialog.showErrorBox('Prentice', error.stack ?? error.message)
    app.exit(1)
  })

  const host: Host = {
    ...keychain,
    ...createSystemFetch(),
    async describe() {
      await app.whenReady()
      return { locale: app.getLocale(), hasKeychain: hasKeychain() }
    },
    applyAppearance: onAppearance,
  }
  // Without the adapter, the first message would make Node load its whole web stack for `MessageEvent`.
  expose(host, nodeEndpoint(toHost.port1))

  const core = wrap<CoreThread>(nodeEndpoint(toCore.port1))
  return {
    call: (domain, name, input) => core.call(domain, name, input),
    close: () => Promise.race([core.close(), sleep(CLOSE_TIMEOUT_MS)]),
  }
}
