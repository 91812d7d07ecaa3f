import { setTimeout as sleep } from 'node:timers/promises'
import { createBirpc } from 'birpc'
import { app, utilityProcess } from 'electron'
import { entryPath } from '../base/entries.ts'
import type { Home } from '../base/home.ts'
import type { CoreCalls, CoreLaunch, MainCalls } from './core-contract.ts'
import { keychain, keychainState } from './keychain.ts'

/** How long quitting waits for running turns to save and stop. */
const CLOSE_TIMEOUT_MS = 5000

interface Connection extends Pick<MainCalls, 'forwardEvent' | 'applyAppearance'> {
  home: Home
  /** The core's process ended without being asked to. */
  onCrash(exitCode: number): void
}

/**
 * Starts the core in a process of its own, so that no query, commit or search can hold up the window.
 * Electron allows that only once the app is ready.
 */
export function connectCore({ home, onCrash, ...listeners }: Connection): CoreCalls {
  const launch: CoreLaunch = { home: home.root, locale: app.getLocale(), keychain: keychainState() }
  const child = utilityProcess.fork(entryPath('core-process'), [JSON.stringify(launch)], {
    serviceName: 'Prentice core',
  })
  const core = createBirpc<CoreCalls, MainCalls>(
    {
      ...keychain,
      ...listeners,
      quit: () => app.quit(),
      isProxied: async (url) => !(await app.resolveProxy(url)).startsWith('DIRECT'),
    },
    { post: (message) => child.postMessage(message), on: (hear) => void child.on('message', hear), timeout: -1 },
  )
  let isClosing = false
  child.once('exit', (exitCode) => {
    core.$close(new Error("The core's process ended."))
    if (!isClosing) onCrash(exitCode)
  })
  return {
    call: core.call,
    async close() {
      isClosing = true
      if (!core.$closed) await Promise.race([core.close(), sleep(CLOSE_TIMEOUT_MS)])
    },
  }
}
