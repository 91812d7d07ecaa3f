import type { ModelDetails } from '../../shared/contract/models.ts'
import type { ModelsDeps } from './deps.ts'
import { PRESETS } from './presets.ts'
import type { Connection } from './providers.ts'
import { askServer } from './server-info.ts'

const UNKNOWN_WINDOW = 32_768
/** A local server may be restarted with another window at any time. */
const FRESH_MS = { local: 30_000, remote: 6 * 3_600_000 }

type Found = Omit<ModelDetails, 'warning'> & { server?: string }

export interface WindowFinder {
  find(connection: Connection, model: string): Promise<Found>
  /** Takes the word of an overflow error, for as long as the server itself tells nothing else. */
  correct(connection: Connection, model: string, contextWindow: number): void
}

export function createWindowFinder(deps: ModelsDeps): WindowFinder {
  const cache = new Map<string, { found: Promise<Found>; until: number }>()
  const corrections = new Map<string, number>()
  const keyOf = ({ baseUrl }: Connection, model: string): string => `${baseUrl} ${model}`

  async function look(connection: Connection, model: string): Promise<Found> {
    const { preset, local } = connection
    const corrected = corrections.get(keyOf(connection, model))
    if (corrected && !local) return { contextWindow: corrected, windowSource: 'server' }
    const listed = preset.catalog && (await import('./catalog.ts')).catalogWindow(preset.catalog, model)
    if (listed) return { contextWindow: listed, windowSource: 'catalog' }
    const { server, contextWindow = corrected } = await askServer(deps, connection, model)
    if (contextWindow) return { server, contextWindow, windowSource: 'server' }
    const fallback = PRESETS.find(({ id }) => id === server)?.fallbackWindow ?? preset.fallbackWindow
    return { server, contextWindow: fallback ?? UNKNOWN_WINDOW, windowSource: 'guess' }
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
    correct(connection, model, contextWindow) {
      corrections.set(keyOf(connection, model), contextWindow)
      cache.delete(keyOf(connection, model))
    },
  }
}
