import { flushCompileCache } from 'node:module'
import { setTimeout as sleep } from 'node:timers/promises'
import { createBirpc } from 'birpc'
import { outcomeOf } from '../../shared/errors.ts'
import { languageOf } from '../../shared/i18n/translator.ts'
import { createCore } from '../core/create-core.ts'
import { createDispatcher } from '../core/dispatch.ts'
import type { CoreCalls, CoreLaunch, MainCalls } from './core-contract.ts'
import { modelFetch, systemFetch } from './system-fetch.ts'

/** What the page asks first. Asking it while the page is still loading has the code ready. */
const FIRST_CALLS = [
  ['chats', 'list', { limit: 1 }],
  ['agents', 'list'],
] as const

const CALLS_FIRST_MS = 20
/** Lets the window draw itself before the routines are read. */
const ROUTINES_DELAY_MS = 700

/** Opens the core, and answers Electron's main process until it says to close. */
export async function serveCore({ home, locale, keychain }: CoreLaunch): Promise<void> {
  const main = createBirpc<MainCalls, CoreCalls>(
    {
      call: (domain, name, input) => outcomeOf(() => call(domain, name, input)),
      // Electron ends this process without the exit at which Node would write the cache.
      close: (): Promise<void> => core.close().finally(flushCompileCache),
    },
    {
      post: (message) => process.parentPort.postMessage(message),
      on: (hear) => void process.parentPort.on('message', ({ data }) => hear(data)),
      eventNames: ['forwardEvent', 'applyAppearance', 'quit'],
      timeout: -1,
    },
  )
  const core = createCore({
    home,
    locale,
    watch: true,
    fetch: systemFetch,
    modelFetch,
    isProxied: main.isProxied,
    keychain: { state: keychain, encrypt: main.encrypt, decrypt: main.decrypt },
  })
  const call = createDispatcher(core)({ role: 'owner', via: 'window' })

  // A fault in background work must not take every running chat down with it.
  process.on('uncaughtException', (error) => core.log.error('Uncaught', error))
  process.on('unhandledRejection', (error) => core.log.error('Unhandled', error))

  // Ctrl-C and logging out signal every process of the app. This one must live until its turns are saved.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void main.quit())

  async function shareAppearance(): Promise<void> {
    const chosen = await outcomeOf(() => ({ language: core.language(), theme: core.settings.get().theme }))
    // The window must open even with damaged settings, to say so.
    await main.applyAppearance(chosen.ok ? chosen.value : { language: languageOf(locale), theme: 'system' })
  }

  core.events.onAny(main.forwardEvent)
  core.events.on('settings.changed', shareAppearance)
  for (const [domain, name, input] of FIRST_CALLS) await outcomeOf(() => call(domain, name, input))
  // Calls that the page has made meanwhile go first.
  await sleep(CALLS_FIRST_MS)
  await shareAppearance()
  await sleep(ROUTINES_DELAY_MS)
  if (core.closing.aborted) return
  let isKnown = false
  core.events.on('routines.active', () => (isKnown = true))
  await outcomeOf(() => call('routines', 'keepTime', undefined))
  // With a database that cannot be read, closing the window must still quit.
  if (!isKnown) core.events.emit('routines.active', false)
}
