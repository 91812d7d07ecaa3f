import { join } from 'node:path'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { SkillsDeps } from '../deps.ts'
import { createLibrary, type Library } from '../library/library.ts'
import type { Root } from '../library/root.ts'
import { missingFolders, type Servers, serversOf } from './faults.ts'
import { createDriftReader, NO_DRIFT } from './own-skills.ts'
import { type Source, sourcesOf } from './sources.ts'
import { hiddenBy, type Substitute, withCopies } from './substitutes.ts'
import { createVersionCopies } from './version-copies.ts'
import { type Layer, resolveView, usableCount, type View } from './view.ts'

const MAX_OPEN_VIEWS = 16

/**
 * How closely the files are checked for a view.
 * - `cached`: only roots that have been invalidated, or whose watcher has reported a change.
 * - `recent`: small roots in any case.
 * - `verified`: every file, waiting for the index if need be.
 */
export type Freshness = 'cached' | 'recent' | 'verified'

export interface Viewpoint {
  agent: AgentVersion
  cwd: string | undefined
  substitutes?: Substitute[]
}

export interface Views {
  library: Library
  get(from: Viewpoint, freshness: Freshness): Promise<View>
  /** For work that searches the view: if the cache fails meanwhile, the work runs again on a rebuilt one. */
  withView<Result>(
    from: Viewpoint,
    freshness: Freshness,
    work: (view: View) => Result | Promise<Result>,
  ): Promise<Result>
  /** Closes an agent's views, and the roots that only they use. */
  closeAgent(agentId: string): Promise<unknown>
}

/** A viewpoint in recent use, with what its agent's commit decides, and its latest view. */
interface OpenView extends Viewpoint, Servers {
  isCurrent: boolean
  sources: Source[]
  latest?: {
    /** Differs whenever the skills do. */
    contents: string
    config: string
    /** Viewpoints with the same key share one view. */
    key: string
    view: Promise<View>
  }
}

export function createViews(deps: SkillsDeps): Views {
  const library = createLibrary(deps, refreshAll)
  /** The least recently used comes first. */
  const openViews = new Map<string, OpenView>()
  const copyOf = createVersionCopies(deps)
  const driftOf = createDriftReader(deps)

  const closeUnusedRoots = (): Promise<unknown> =>
    library.keepOnly(new Set(openViews.values().flatMap(({ sources }) => sources.map(({ folder }) => folder))))

  function closeAgent(agentId: string): Promise<unknown> {
    for (const [key, { agent }] of openViews) if (agent.id === agentId) openViews.delete(key)
    return closeUnusedRoots()
  }

  async function open({ agent, cwd, substitutes = [] }: Viewpoint): Promise<OpenView> {
    const isCurrent = (await deps.agents.current(agent.id)).commit === agent.commit
    const key = JSON.stringify([agent.id, cwd, isCurrent || agent.commit, substitutes])
    let opened = openViews.get(key)
    if (opened?.agent.commit !== agent.commit || !isCurrent) {
      // A new commit has written files that no scan has seen.
      if (opened && isCurrent) library.invalidate()
      const own: Source = { folder: isCurrent ? join(agent.dir, 'skills') : await copyOf(agent), scope: 'agent' }
      const sources = [own, ...withCopies(sourcesOf(deps, agent, cwd), substitutes)]
      const servers = await serversOf(deps, agent)
      opened = Object.assign(openViews.get(key) ?? {}, { agent, cwd, substitutes, isCurrent, sources, ...servers })
    }
    openViews.delete(key)
    openViews.set(key, opened)
    if (openViews.size > MAX_OPEN_VIEWS) {
      openViews.delete(openViews.keys().next().value as string)
      void closeUnusedRoots()
    }
    return opened
  }

  async function update(opened: OpenView, freshness: Freshness): Promise<View> {
    const { agent, servers, sources } = opened
    const roots = sources.map(({ folder, holds }) => library.root(folder, holds))
    for (const root of roots) {
      if (freshness !== 'cached') root.expire()
      await (freshness === 'verified' ? root.verify() : root.refresh())
    }
    const drift = opened.isCurrent ? await driftOf(agent, roots[0] as Root) : NO_DRIFT
    const all = roots.map((root, at): Layer => ({ ...(sources[at] as Source), root, snapshot: root.snapshot }))
    // Most chats' folders hold no skills. With empty roots left out, those chats can share one view.
    const layers = all.filter(
      ({ scope, snapshot }) => scope === 'agent' || snapshot.entries.size || !snapshot.isComplete,
    )
    const faults = [...opened.faults, ...missingFolders(all)]
    const config = JSON.stringify(agent.config.skills)
    const snapshots = layers.map(({ scope, snapshot }) => [scope, snapshot.id])
    const hidden = hiddenBy(opened.substitutes ?? [])
    const contents = JSON.stringify([snapshots, hidden, config, drift.paths, servers, faults])
    const key = agent.id + contents + (servers.length + drift.paths.length > 0 ? agent.commit : '')
    const view =
      openViews.values().find(({ latest }) => latest?.key === key)?.latest?.view ??
      resolveView({
        layers,
        config: agent.config.skills,
        drift,
        servers,
        faults,
        hidden,
        agentId: agent.id,
        agentDir: agent.dir,
      })
    const previous = opened.latest
    opened.latest = { contents, config, key, view }
    if (previous && previous.contents !== contents && opened.isCurrent) {
      const [before, after] = [await previous.view, await view]
      const count = usableCount(after)
      // Indexing shows its own progress, and a change of settings is announced by its commit.
      const isNoteworthy = before.isComplete && after.isComplete && previous.config === config
      const notice = isNoteworthy ? phrase('skillProblems.refreshed', { count }) : undefined
      deps.events.emit('skills.changed', { agentId: agent.id, cwd: opened.cwd, count, notice })
    }
    return view
  }

  const withView: Views['withView'] = async (from, freshness, work) => {
    const opened = await open(from)
    return library.run(async () => work(await update(opened, freshness)))
  }
  const get: Views['get'] = (from, freshness) => withView(from, freshness, (view) => view)

  async function refreshAll(): Promise<void> {
    for (const [key, { agent, cwd, substitutes, isCurrent }] of Array.from(openViews)) {
      if (!isCurrent) continue
      const current = await deps.agents.current(agent.id).catch(() => undefined)
      if (current) await get({ agent: current, cwd, substitutes }, 'cached')
      else openViews.delete(key)
    }
  }

  if (deps.watching) deps.onClose(deps.events.on('agents.committed', library.scheduleWork))

  return { library, get, withView, closeAgent }
}
