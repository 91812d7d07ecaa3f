import { join } from 'node:path'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../agents/service.ts'
import type { Core } from '../../core/core.ts'
import { lazy } from '../../core/lazy.ts'
import type { McpSkill } from '../../tools/service.ts'
import { createLibrary, type Library } from '../library/library.ts'
import { declarableAs, keyOf } from './names.ts'
import { type Drift, driftOf, NO_DRIFT } from './own-skills.ts'
import { type Source, sourcesOf } from './sources.ts'
import { type Layer, resolveView, usableCount, type View } from './view.ts'

const VIEWS_KEPT = 16
/** A catalog that could name all of a root's skills at this price must see them all. */
const LEAST_TOKENS_PER_NAME = 3

/**
 * How hard to look at the files. `known`: only if something is known or feared to have changed. `fresh`: at small
 * roots in any case. `exact`: at all of them, waiting for the index.
 */
export type Effort = 'known' | 'fresh' | 'exact'

export interface Viewpoint {
  agent: AgentVersion
  cwd: string | undefined
  /** Set if a partial view will do, as long as it holds the skills of these names. */
  needs?: string[]
}

export interface Views {
  library: Library
  doubt: Library['doubt']
  /** Runs `work` on the view. If the cache fails meanwhile, it runs again on a rebuilt one. */
  look<Result>(from: Viewpoint, effort: Effort, work: (view: View) => Result | Promise<Result>): Promise<Result>
}

interface Slot extends Viewpoint {
  isCurrent: boolean
  sources: Source[]
  servers: McpSkill[]
  drift?: { key: string; found: Promise<Drift> }
  signature?: string
  held?: string
  view?: View
}

export function createViews(core: Core): Views {
  const library = createLibrary(core, refreshAll)
  const slots = new Map<string, Slot>()
  const copyOf = lazy(async () => (await import('./version-copies.ts')).createVersionCopies(core))

  /** A broken `mcp.json` must not take the skills with it. */
  function serversOf(agent: AgentVersion): Promise<McpSkill[]> {
    return core.tools.mcpSkills(agent).catch((error: unknown) => {
      core.log.error('Reading the MCP servers failed', error)
      return []
    })
  }

  async function slotFor({ agent, cwd }: Viewpoint): Promise<Slot> {
    const isCurrent = (await core.agents.current(agent.id)).commit === agent.commit
    const key = [agent.id, cwd, isCurrent || agent.commit].join('\0')
    let slot = slots.get(key)
    if (slot?.agent.commit !== agent.commit || !isCurrent) {
      // A new commit has written files that no walk has seen.
      if (slot && isCurrent) library.doubt()
      const own = isCurrent ? join(agent.dir, 'skills') : await (await copyOf())(agent)
      // Seen as a project's folder, `skills/` would slip past the gate, or undo an older version.
      const others = sourcesOf(core, agent, cwd).filter(({ folder }) => folder !== join(agent.dir, 'skills'))
      const sources: Source[] = [{ folder: own, scope: 'agent' }, ...others]
      const servers = await serversOf(agent)
      slot = Object.assign(slots.get(key) ?? {}, { agent, cwd, isCurrent, sources, servers })
    }
    slots.delete(key)
    slots.set(key, slot)
    if (slots.size > VIEWS_KEPT) {
      slots.delete(slots.keys().next().value as string)
      library.keepOnly(new Set(slots.values().flatMap(({ sources }) => sources.map(({ folder }) => folder))))
    }
    return slot
  }

  async function update(slot: Slot, effort: Effort, needs: string[] | undefined): Promise<View> {
    const layers = slot.sources.map(({ folder, scope }): Layer => ({ root: library.root(folder), scope }))
    for (const { root } of layers) {
      if (effort !== 'known') root.expire()
      if (!root.isExact) await (effort === 'exact' ? root.verify() : root.glance())
    }
    if (layers.some(({ root }) => root.isPartial)) fetch(layers, slot.agent, needs)
    const drift = await driftFor(slot, layers[0] as Layer)
    const { agent, servers, view: previous } = slot
    const config = agent.config.skills
    const revisions = layers.map(({ root }) => root.revision)
    const signature = JSON.stringify([revisions, config, drift.paths, servers])
    const hasSameRoots = layers.every(({ root }, index) => root === previous?.layers[index]?.root)
    const isSame = hasSameRoots && signature === slot.signature
    const held = layers.map(({ root }) => root.isPartial && root.entries.size).join()
    if (previous && isSame && held === slot.held) return previous
    const view = resolveView({ layers, config, drift, servers, agentDir: agent.dir })
    Object.assign(slot, { view, signature, held })
    if (previous && !isSame && slot.isCurrent) announce(slot, view, previous)
    return view
  }

  /** Fills partial roots with every skill that could bear on the names in play. */
  function fetch(layers: Layer[], agent: AgentVersion, needs: string[] | undefined): void {
    for (const { root, scope } of layers) {
      const isNameable = root.size * LEAST_TOKENS_PER_NAME < core.settings.get().catalogTokens
      if (root.isPartial && (!needs || isNameable || scope === 'agent')) root.fetchAll()
    }
    const near = layers.flatMap(({ root }) => (root.isPartial ? [] : [...root.entries.values()]))
    const names = [...(needs ?? []), ...agent.config.skills.pinned].flatMap(declarableAs)
    const keys = [...names, ...near.map(({ facts }) => facts.name)].map(keyOf)
    for (const { root } of layers) if (root.isPartial) root.fetch(keys)
  }

  function driftFor(slot: Slot, { root }: Layer): Drift | Promise<Drift> {
    if (!slot.isCurrent) return NO_DRIFT
    const key = `${slot.agent.commit} ${root.looks}`
    if (slot.drift?.key !== key || root !== slot.view?.layers[0]?.root) {
      const found = driftOf(core, slot.agent, root)
      found.catch(() => (slot.drift = undefined))
      slot.drift = { key, found }
    }
    return slot.drift.found
  }

  function announce({ agent, cwd }: Slot, view: View, previous: View): void {
    const count = usableCount(view)
    const notice = view.isComplete && previous.isComplete ? phrase('skillProblems.refreshed', { count }) : undefined
    core.events.emit('skills.changed', { agentId: agent.id, cwd, count, notice })
  }

  const look: Views['look'] = async (from, effort, work) => {
    const slot = await slotFor(from)
    return library.run(async () => work(await update(slot, effort, from.needs)))
  }

  async function refreshAll(): Promise<void> {
    for (const [key, { agent, cwd, isCurrent }] of Array.from(slots)) {
      if (!isCurrent) continue
      const current = await core.agents.current(agent.id).catch(() => undefined)
      if (current) await look({ agent: current, cwd, needs: [] }, 'known', () => undefined)
      else slots.delete(key)
    }
  }

  if (core.watching) core.onClose(core.events.on('agents.committed', library.wake))

  return { library, look, doubt: library.doubt }
}
