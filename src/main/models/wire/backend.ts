import type { ModelDetails } from '../../../shared/contract/models.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { Backend } from '../backend.ts'
import { chosenWindow } from '../chosen-window.ts'
import type { ModelsDeps } from '../deps.ts'
import { type Dialect, dialectOf } from '../presets.ts'
import type { Connection } from '../providers.ts'
import { ContextOverflow } from '../service.ts'
import { createWindowFinder } from '../windows.ts'
import { sendWithRetries } from './retry.ts'

/** Below this, a skill and a few tool results fill the window. */
const MIN_USEFUL_WINDOW = 8000

/** Opens models that are reached over HTTP, and remembers what their servers have shown. */
export function createServerBackends(deps: ModelsDeps): (connection: Connection, model: string) => Promise<Backend> {
  const windows = createWindowFinder(deps)
  /** Each keeps the corrections that its server's refusals asked for. */
  const dialects = new Map<string, Dialect>()

  async function detailsOf(connection: Connection, model: string): Promise<ModelDetails> {
    const chosen = chosenWindow(deps.env, connection.settings.contextWindows, model)
    if (chosen) return chosen
    const { server, ...found } = await windows.find(connection, model)
    if (found.contextWindow >= MIN_USEFUL_WINDOW) return found
    const key = server === 'ollama' ? 'models.smallOllamaWindow' : 'models.smallWindow'
    return { ...found, warning: phrase(key, { model, tokens: found.contextWindow }) }
  }

  return async (connection, model) => {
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
    const endpoint = { connection, model, fetch: deps.modelFetch, redact: deps.secrets.redact }
    const firstWaitMs = Number(deps.env.PRENTICE_RETRY_MS) || undefined

    return {
      details,
      takesLateTools: false,
      async send(request, options) {
        try {
          const reply = await sendWithRetries(request, { ...options, target, endpoint }, firstWaitMs)
          if (reply.usage && preset.catalog) {
            reply.usage.cost ??= (await import('../catalog.ts')).costOf(preset.catalog, model, reply.usage)
          }
          return reply
        } catch (error) {
          const reported = error instanceof ContextOverflow && error.reported.contextWindow
          if (reported) windows.correct(connection, model, reported)
          throw error
        }
      },
    }
  }
}
