import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { createClient } from '../../shared/contract/client.ts'
import { tryOr } from '../../shared/errors.ts'
import { languageOf } from '../../shared/i18n/translator.ts'
import { AGENTS_NEEDS } from '../agents/deps.ts'
import { createAgents } from '../agents/index.ts'
import { CHAT_NEEDS } from '../chat/deps.ts'
import { createChats } from '../chat/index.ts'
import { CHECKPOINTS_NEEDS } from '../checkpoints/deps.ts'
import { createCheckpoints } from '../checkpoints/index.ts'
import { HTTP_NEEDS } from '../http/deps.ts'
import { createLocalApi } from '../http/index.ts'
import { MODELS_NEEDS } from '../models/deps.ts'
import { createModels } from '../models/index.ts'
import { openDatabase } from '../storage/database.ts'
import { closeErased } from '../storage/erase.ts'
import { SETTINGS_NEEDS } from '../settings/deps.ts'
import { createSecrets } from '../settings/secrets.ts'
import { createSettingsStore } from '../settings/store.ts'
import { SKILLS_NEEDS } from '../skills/deps.ts'
import { createSkills } from '../skills/index.ts'
import { TOOLS_NEEDS } from '../tools/deps.ts'
import { createTools } from '../tools/index.ts'
import { SYSTEM_NEEDS } from '../system/deps.ts'
import { watchOutsideChanges } from '../system/outside-changes.ts'
import { openHome } from '../system/open-home.ts'
import type { Core } from './core.ts'
import { createDispatcher } from './dispatch.ts'
import { createEventBus } from '../base/events.ts'
import { defaultHomeRoot, homeAt } from '../base/home.ts'
import { lazy } from '../base/lazy.ts'
import { createLog } from '../base/log.ts'
import { supply } from '../base/needs.ts'
import type { AppOptions } from './options.ts'
import { forgetSignInsOnChange } from './sign-in-upkeep.ts'
import { link, type LinkedCore } from './wiring.ts'

export function createCore(options: AppOptions & Partial<Pick<Core, 'modelFetch'>>): LinkedCore {
  const env = options.env ?? process.env
  const userHome = options.userHome ?? homedir()
  const home = homeAt(resolve(options.home ?? defaultHomeRoot(env, userHome)))
  openHome(home)

  const releases: (() => void | Promise<void>)[] = []
  const closing = new AbortController()
  const parts = {
    db: lazy(() => {
      const db = openDatabase(home.database)
      releases.unshift(() => closeErased(db))
      return db
    }),
    settings: lazy(() => createSettingsStore(supply(SETTINGS_NEEDS, linked))),
    secrets: lazy(() => createSecrets(supply(SETTINGS_NEEDS, linked), options.keychain)),
    agents: lazy(() => createAgents(supply(AGENTS_NEEDS, linked))),
    chats: lazy(() => createChats(supply(CHAT_NEEDS, linked))),
    checkpoints: lazy(() => createCheckpoints(supply(CHECKPOINTS_NEEDS, linked))),
    localApi: lazy(() => createLocalApi(supply(HTTP_NEEDS, linked))),
    models: lazy(() => createModels(supply(MODELS_NEEDS, linked))),
    skills: lazy(() => createSkills(supply(SKILLS_NEEDS, linked))),
    tools: lazy(() => createTools(supply(TOOLS_NEEDS, linked))),
  }
  const loadNodeFetch = lazy(async () => (await import('../base/node-fetch.ts')).createNodeFetch(env))
  const anyFetch: typeof fetch = options.fetch ?? (async (input, init) => (await loadNodeFetch())(input, init))
  const dispatcher = lazy(() => createDispatcher(linked))

  const core: Core = withGetters(parts, {
    home,
    userHome,
    env,
    cwd: options.cwd === undefined ? undefined : resolve(options.cwd),
    watching: options.watch ?? false,
    fetch: anyFetch,
    isProxied: options.isProxied ?? (async () => false),
    modelFetch: options.modelFetch ?? anyFetch,
    events: createEventBus((type, error) => core.log.error(`A listener of ${type} failed`, error)),
    log: createLog(home.logs, (text) => core.secrets.redact(text)),
    apiFor: (caller) => createClient(dispatcher()(caller)),
    language() {
      // Damaged settings must still be reported in some language.
      const language = tryOr(() => core.settings.get().language, 'system')
      if (language !== 'system') return language
      return languageOf(options.locale ?? (env.LC_ALL || env.LC_MESSAGES || env.LANG || 'en'))
    },
    closing: closing.signal,
    onClose: (release) => void releases.push(release),
    async close() {
      closing.abort()
      await signInsForgotten()
      for (let release = releases.pop(); release; release = releases.pop()) {
        try {
          await release()
        } catch (error) {
          core.log.error('Closing failed', error)
        }
      }
    },
  } satisfies Omit<Core, keyof typeof parts>)
  const linked = link(core)
  const signInsForgotten = forgetSignInsOnChange(linked)
  if (core.watching) watchOutsideChanges(supply(SYSTEM_NEEDS, linked))
  return linked
}

function withGetters<Getters extends Record<string, () => unknown>, Rest extends object>(
  getters: Getters,
  rest: Rest,
): Rest & { [Name in keyof Getters]: ReturnType<Getters[Name]> } {
  for (const [name, get] of Object.entries(getters)) Object.defineProperty(rest, name, { get })
  return rest as ReturnType<typeof withGetters<Getters, Rest>>
}
