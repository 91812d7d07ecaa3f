import { parentPort, workerData } from 'node:worker_threads'
import { type Endpoint, expose, wrap } from 'comlink'
import { outcomeOf } from '../../shared/errors.ts'
import { languageOf } from '../../shared/i18n/translator.ts'
import { createCore } from '../core/create-core.ts'
import { createDispatcher } from '../core/dispatch.ts'
import { createRelayedFetch } from './relayed-fetch.ts'
import type { CoreThread, Host, ThreadData } from './thread-contract.ts'

const { home, corePort, hostPort } = workerData as ThreadData
const host = wrap<Host>(hostPort as unknown as Endpoint)

void host.describe().then(serveCore)

async function serveCore({ locale, hasKeychain }: { locale: string; hasKeychain: boolean }): Promise<void> {
  const core = createCore({
    home,
    locale,
    watch: true,
    fetch: createRelayedFetch(host),
    isProxied: (url) => host.isProxied(url),
    keychain: hasKeychain
      ? { encrypt: (text) => host.encrypt(text), decrypt: (bytes) => host.decrypt(bytes) }
      : undefined,
  })

  // A fault in background work must not take every running chat down with it.
  process.on('uncaughtException', (error) => core.log.error('Uncaught', error))
  process.on('unhandledRejection', (error) => core.log.error('Unhandled', error))

  async function shareAppearance(): Promise<void> {
    const chosen = await outcomeOf(() => ({ language: core.language(), theme: core.settings.get().theme }))
    // The window must open even with damaged settings, to say so.
    await host.applyAppearance(chosen.ok ? chosen.value : { language: languageOf(locale), theme: 'system' })
  }

  core.events.onAny((event) => parentPort?.postMessage(event))
  core.events.on('settings.changed', () => void shareAppearance())

  const call = createDispatcher(core)({ role: 'owner', via: 'window' })
  const thread: CoreThread = {
    call: (domain, name, input) => outcomeOf(() => call(domain, name, input)),
    close: core.close,
  }
  expose(thread, corePort as unknown as Endpoint)
  await shareAppearance()
}
