import type { ModelDetails } from '../../shared/contract/models.ts'
import { contextWindowSchema } from '../../shared/contract/settings.ts'
import { fail } from '../../shared/errors.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import { lazy } from '../base/lazy.ts'
import type { ModelsDeps } from './deps.ts'
import { type Dialect, dialectOf } from './presets.ts'
import { type Connection, connect, defaultModel, environmentProvider } from './providers.ts'
import { ContextOverflow, type Model, type Models } from './service.ts'
import type { Client } from './wire/client.ts'

/** Below this, a skill and a few tool results fill the window. */
const MIN_USEFUL_WINDOW = 8000

export function createModels(deps: ModelsDeps): Models {
  const wire = lazy(() => import('./wire/complete.ts'))
  const windows = lazy(async () => (await import('./windows.ts')).createWindowFinder(deps))
  /** By everything that decides one; each keeps what its server's refusals taught. */
  const dialects = new Map<string, Dialect>()
  const clients = new Map<string, Client>()

  async function detailsOf(connection: Connection, model: string): Promise<ModelDetails> {
    const given = deps.env.PRENTICE_CONTEXT_WINDOW
    if (given) {
      const parsed = contextWindowSchema.safeParse(Number(given))
      if (!parsed.success) throw fail('invalid', 'models.badWindow', { value: given })
      return { contextWindow: parsed.data, windowSource: 'environment' }
    }
    const saved = new Map(Object.entries(connection.settings.contextWindows ?? {})).get(model)
    if (saved) return { contextWindow: saved, windowSource: 'settings' }
    const { server, ...found } = await (await windows()).find(connection, model)
    if (found.contextWindow >= MIN_USEFUL_WINDOW) return found
    const key = server === 'ollama' ? 'models.smallOllamaWindow' : 'models.smallWindow'
    return { ...found, warning: phrase(key, { model, tokens: found.contextWindow }) }
  }

  async function open(connection: Connection, model: string): Promise<Model> {
    const { settings, preset, baseUrl } = connection
    const details = await detailsOf(connection, model)
    const origin = `${baseUrl} ${model}`
    const dialectKey = `${origin} ${preset.id} ${settings.api}`
    const dialect = dialects.get(dialectKey) ?? {
      ...dialectOf(preset, model),
      ...(settings.api && { api: settings.api }),
    }
    dialects.set(dialectKey, dialect)
    const target = { model, origin, dialect, contextWindow: details.contextWindow }
    const scene = { connection, model, redact: deps.secrets.redact }
    const firstWaitMs = Number(deps.env.PRENTICE_RETRY_MS) || undefined

    return {
      ...details,
      ref: { provider: settings.id, model },
      async complete(request, { signal, onProgress = () => {} } = {}) {
        const { complete, Client } = await wire()
        const clientKey = `${baseUrl} ${preset.id} ${connection.key}`
        const client = clients.get(clientKey) ?? new Client(connection, deps.modelFetch)
        clients.set(clientKey, client)
        try {
          const reply = await complete(request, { client, target, scene, signal, onProgress }, firstWaitMs)
          if (reply.usage && preset.catalog) {
            reply.usage.cost ??= (await import('./catalog.ts')).costOf(preset.catalog, model, reply.usage)
          }
          return reply
        } catch (error) {
          const told = error instanceof ContextOverflow && error.reported.contextWindow
          if (told) (await windows()).correct(connection, model, told)
          throw error
        }
      },
    }
  }

  return {
    async get(ref = defaultModel(deps)) {
      if (!ref) throw fail('not-found', environmentProvider(deps) ? 'models.noModel' : 'models.notSetUp')
      return open(await connect(deps, ref.provider), ref.model)
    },
    open: async (provider, model) => open(await connect(deps, provider), model),
    defaultRef: () => defaultModel(deps),
  }
}
