import type { ModelDetails } from '../../../shared/contract/models.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { Backend } from '../backend.ts'
import { catalogFacts, costOf } from '../catalog.ts'
import { chosenWindow } from '../chosen-window.ts'
import type { ModelsDeps } from '../deps.ts'
import type { Dialect } from '../dialect.ts'
import { createFactFinder, type Found } from '../find-facts.ts'
import { dialectOf } from '../presets.ts'
import type { Connection } from '../providers.ts'
import { ContextOverflow } from '../service.ts'
import { sendWithRetries } from './retry.ts'

/** Below this, a skill and a few tool results fill the window. */
const MIN_USEFUL_WINDOW = 8000

/** Opens models that are reached over HTTP, and remembers what their servers have shown. */
export function createServerBackends(deps: ModelsDeps): (connection: Connection, model: string) => Promise<Backend> {
  const finder = createFactFinder(deps)
  /** The changes of dialect that each model's refusals have asked for. */
  const corrections = new Map<string, Partial<Dialect>>()

  return async (connection, model) => {
    const { settings, preset, baseUrl } = connection
    const chosen = chosenWindow(deps.env, settings.contextWindows, model)
    const facts: Found = chosen ? { ...catalogFacts(preset, model), ...chosen } : await finder.find(connection, model)
    const origin = `${baseUrl} ${model}`
    const key = `${origin} ${preset.id} ${settings.api}`
    const corrected = corrections.get(key) ?? {}
    corrections.set(key, corrected)
    const dialect = { ...dialectOf(connection, model, facts), ...corrected }
    const target = { model, origin, dialect, facts, usualOutputLimit: deps.settings.get().maxOutputTokens }
    const endpoint = { connection, model, fetch: deps.modelFetch, redact: deps.secrets.redact }
    const firstWaitMs = Number(deps.env.PRENTICE_RETRY_MS) || undefined

    return {
      details: detailsOf(facts, model),
      takesLateTools: dialect.takesLateTools,
      costOf: (usage) => costOf(preset, model, usage),
      async send(request, options) {
        try {
          const reply = await sendWithRetries(request, { ...options, target, endpoint }, { corrected, firstWaitMs })
          const cost = reply.usage && (reply.usage.cost ?? (await costOf(preset, model, reply.usage)))
          // The request has made LM Studio load the model, so now it can tell the window.
          if (facts.windowSource === 'guess' && facts.server === 'lmstudio') finder.forget(connection, model)
          return reply.usage && cost !== undefined ? { ...reply, usage: { ...reply.usage, cost } } : reply
        } catch (error) {
          const reported = error instanceof ContextOverflow && error.reported.contextWindow
          if (reported) finder.correctWindow(connection, model, reported)
          throw error
        }
      },
    }
  }
}

function detailsOf(
  { contextWindow, windowSource, seesImages, priceStepsAt, server }: Found,
  model: string,
): ModelDetails {
  const isSmall = contextWindow < MIN_USEFUL_WINDOW && (windowSource === 'server' || server === 'ollama')
  const key = server === 'ollama' ? 'models.smallOllamaWindow' : 'models.smallWindow'
  const warning = isSmall ? phrase(key, { model, tokens: contextWindow }) : undefined
  return { contextWindow, windowSource, seesImages, priceStepsAt, warning }
}
