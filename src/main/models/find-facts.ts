import type { ModelDetails } from '../../shared/contract/models.ts'
import { catalogFacts, factsBehindGateway, olderModelWindow } from './catalog.ts'
import type { ModelsDeps } from './deps.ts'
import type { ModelFacts } from './facts.ts'
import { PRESETS } from './presets.ts'
import type { Connection } from './providers.ts'

const UNKNOWN_WINDOW = 32_768
/** A local server may be restarted with another window at any time. */
const FRESH_MS = { local: 30_000, remote: 6 * 3_600_000 }

export interface Found extends ModelFacts, Pick<ModelDetails, 'windowSource'> {
  contextWindow: number
  /** The preset of the program that answered. */
  server?: string
}

export interface FactFinder {
  find(connection: Connection, model: string): Promise<Found>
  /** Takes the word of an overflow error, for as long as a local server itself tells nothing else. */
  correctWindow(connection: Connection, model: string, contextWindow: number): void
  /** Has the next `find` ask again. */
  forget(connection: Connection, model: string): void
}

/** Finds what is known of a model: in the catalog, or else from its server, or else by its name or a guess. */
export function createFactFinder(deps: ModelsDeps): FactFinder {
  const cache = new Map<string, { found: Promise<Found>; until: number }>()
  const corrections = new Map<string, number>()
  const keyOf = ({ baseUrl, preset }: Connection, model: string): string => `${baseUrl} ${preset.id} ${model}`

  async function look(connection: Connection, model: string): Promise<Found> {
    const { preset, local } = connection
    const corrected = corrections.get(keyOf(connection, model))
    const listed = catalogFacts(preset, model)
    const { server, ...told } = listed
      ? {}
      : await (await import('./server-info.ts')).askServer(deps, connection, model)
    const program = PRESETS.find(({ id, local }) => local && id === server) ?? preset
    // A program that runs models itself may have loaded any part of the maker's window.
    const facts = { ...(listed ?? (program.local ? {} : factsBehindGateway(model))), ...withoutUnknown(told), server }

    const reported = local ? (told.contextWindow ?? corrected) : (corrected ?? told.contextWindow)
    if (reported) return { ...facts, contextWindow: reported, windowSource: 'server' }
    const known = facts.contextWindow ?? (await olderModelWindow(preset, model))
    if (known) return { ...facts, contextWindow: known, windowSource: 'catalog' }
    return {
      ...facts,
      contextWindow: told.likelyWindow ?? program.fallbackWindow ?? UNKNOWN_WINDOW,
      windowSource: 'guess',
    }
  }

  return {
    find(connection, model) {
      const key = keyOf(connection, model)
      const cached = cache.get(key)
      if (cached && cached.until > Date.now()) return cached.found
      const found = look(connection, model)
      cache.set(key, { found, until: Date.now() + FRESH_MS[connection.local ? 'local' : 'remote'] })
      return found
    },
    correctWindow(connection, model, contextWindow) {
      corrections.set(keyOf(connection, model), contextWindow)
      this.forget(connection, model)
    },
    forget: (connection, model) => void cache.delete(keyOf(connection, model)),
  }
}

function withoutUnknown(facts: ModelFacts): ModelFacts {
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined))
}
