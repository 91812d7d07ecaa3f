import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { parentPort, workerData } from 'node:worker_threads'
import { expose, wrap } from 'comlink'
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js'
import { outcomeOf } from '../../shared/errors.ts'
import { languageOf } from '../../shared/i18n/translator.ts'
import { cacheCode } from '../core/code-cache.ts'
import { homeAt } from '../base/home.ts'
import { SMALL_HEAP_FLAGS } from './memory.ts'
import { createRelayedFetch } from './relayed-fetch.ts'
import type { CoreThread, Host, ThreadData } from './thread-contract.ts'

const FIRST_CALLS = [
  ['chats', 'list', { limit: 1 }],
  ['agents', 'list'],
  ['settings', 'get'],
] as const

const { home, corePort, hostPort } = workerData as ThreadData
const host = wrap<Host>(nodeEndpoint(hostPort))

// Only now: set before this thread had started, a flag would void Node's own cached code.
setFlagsFromString(SMALL_HEAP_FLAGS)
const saveCode = cacheCode(join(homeAt(home).cache, 'window.code'))
void serveCore()

async function serveCore(): Promise<void> {
  // Imported only now, so that they come from the code cache.
  const [{ locale, hasKeychain }, { createCore }, { createDispatcher }] = await Promise.all([
    host.describe(),
    import('../core/create-core.ts'),
    import('../core/dispatch.ts'),
  ])
  const core = createCore({
    home,
    locale,
    watch: true,
    ...createRelayedFetch(host),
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
    close: () => core.close().finally(saveCode),
  }
  expose(thread, nodeEndpoint(corePort))
  // The page asks these first, and is still loading: by then their code is ready.
  for (const [domain, name, input] of FIRST_CALLS) void thread.call(domain, name, input)
  await shareAppearance()
}
