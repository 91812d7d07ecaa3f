import { join } from 'node:path'
import type { Statement } from 'better-sqlite3'
import type { AgentsDeps } from './deps.ts'
import { type CachedRepository, openRepository } from './repository/repository.ts'
import type { Snapshot } from '../git/trees.ts'
import { createLock, type Locked } from './store/lock.ts'
import { noSuchAgent } from './store/trash.ts'

/** The state that all changes to agents share within one process: the lock, the repositories and the database. */
export interface Gate {
  deps: AgentsDeps
  locksDir: string
  /** Every write to an agent or to its proposals holds this lock. */
  locked: Locked
  /** The advice that this process is waiting for, by proposal. */
  advising: Map<string, Promise<void>>
  repository(agentId: string): CachedRepository
  sql<Row = unknown>(text: string): Statement<unknown[], Row>
}

/** An agent at its last approved commit, with no commit half written. */
export interface AgentHead {
  repo: CachedRepository
  ref: string
  commit: string
  files: Snapshot
}

export const isAgentId = (id: string): boolean => /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,79}$/u.test(id)

export const cacheFileOf = (deps: AgentsDeps, agentId: string): string =>
  join(deps.home.cache, 'agents', `${agentId}.json.gz`)

export const factsCacheFileOf = (deps: AgentsDeps, agentId: string): string =>
  join(deps.home.cache, 'agents', `${agentId}.facts.json`)

export function createGate(deps: AgentsDeps): Gate {
  const locksDir = join(deps.home.root, 'locks')
  const locked = createLock(join(locksDir, 'agents.lock'))
  const repositories = new Map<string, CachedRepository>()
  const statements = new Map<string, Statement>()
  deps.onClose(async () => {
    await locked.idle()
  })

  return {
    deps,
    locksDir,
    locked,
    advising: new Map(),
    repository(id) {
      const known = repositories.get(id)
      if (known) return known
      if (!isAgentId(id)) throw noSuchAgent(deps.home, id)
      const repo = openRepository(id, join(deps.home.agents, id), cacheFileOf(deps, id))
      repositories.set(id, repo)
      return repo
    },
    sql<Row>(text: string) {
      if (!statements.has(text)) statements.set(text, deps.db.prepare(text))
      return statements.get(text) as Statement<unknown[], Row>
    },
  }
}
