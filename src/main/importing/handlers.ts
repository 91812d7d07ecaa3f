import { importingMethods } from '../../shared/contract/importing.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import { fail } from '../../shared/errors.ts'
import { createCancellables } from '../base/cancellable.ts'
import { existingPath } from '../sources/source.ts'
import { findAgents, homeAt } from './agents/find.ts'
import { exportFiles } from './chats/export-files.ts'
import { importChats } from './chats/import-chats.ts'
import type { ImportingDeps } from './deps.ts'

export const methods = importingMethods

export function createHandlers(deps: ImportingDeps): Handlers<typeof methods> {
  const runs = createCancellables(deps)
  const pathOf = (source: string): Promise<string> => existingPath(deps, source, undefined)
  return {
    find: () => findAgents(deps).map(({ product, folder }) => ({ product: product.name, source: folder })),
    async inspect(input) {
      const source = await pathOf(input.source)
      const home = homeAt(deps, source)
      if (home) return (await import('./agents/contents.ts')).describeHome(deps, home)
      const found = await exportFiles(source)
      found.close()
      return { kind: 'chats', source, bytes: found.bytes }
    },
    async propose({ source, agentId, items }) {
      const home = homeAt(deps, await pathOf(source))
      if (!home) throw fail('invalid', 'importing.errors.nothingKnown', { source })
      return (await import('./agents/propose.ts')).proposeImport(deps, home, agentId, items)
    },
    chats: ({ source, agentId, withDeleted, runId }) =>
      runs.start(runId, async (signal, id) =>
        importChats(deps, {
          source: await pathOf(source),
          agentId: (await deps.agents.current(agentId)).id,
          withDeleted,
          signal,
          onProgress: (progress) => deps.events.emit('importing.progress', { runId: id, ...progress }),
        }),
      ),
    cancel: ({ runId }) => runs.cancel(runId),
  }
}
