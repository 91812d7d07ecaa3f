import { join } from 'node:path'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { lazy } from '../../base/lazy.ts'
import type { McpSkill } from '../../tools/service.ts'
import type { SkillsDeps } from '../deps.ts'
import { createLibrary, type Library } from '../library/library.ts'
import { missingFolders, serversOf } from './faults.ts'
import { declarableAs, keyOf } from './names.ts'
import { type Drift, driftOf, NO_DRIFT } from './own-skills.ts'
import { type Source, sourcesOf } from './sources.ts'
import { type Layer, resolveView, type Skill, usableCount, type View, type ViewParts } from './view.ts'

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
  faults: Skill[]
  drift?: { key: string; root: Layer['root']; found: Promise<Drift> }
  /** The latest view, and what it was made from. `held` changes as partial roots fill, which is no news. */
  made?: Resolved & { layers: Layer[]; settings: string; signature: string; held: string }
}

interface Resolved {
  /** Views of the same contents have the same skills, by the same names. */
  contents: string
  /** Views of the same edition also have the same text in those skills. */
  edition: string
  view: Promise<View>
}

export function createViews(deps: SkillsDeps): Views {
  const library = createLibrary(deps, refreshAll)
  const slots = new Map<string, Slot>()
  const copyOf = lazy(async () => (await import('./version-copies.ts')).createVersionCopies(deps))

  async function slotFor({ agent, cwd }: Viewpoint): Promise<Slot> {
    const isCurrent = (await deps.agents.current(agent.id)).commit === agent.commit
    const key = [agent.id, cwd, isCurrent || agent.commit].join('\0')
    let slot = slots.get(key)
    if (slot?.agent.commit !== agent.commit || !isCurrent) {
      // A new commit has written files that no walk has seen.
      if (slot && isCurrent) library.doubt()
      const own = isCurrent ? join(agent.dir, 'skills') : await (await copyOf())(agent)
      const sources: Source[] = [{ folder: own, scope: 'agent' }, ...sourcesOf(deps, agent, cwd)]
      const mcp = await serversOf(deps, agent)
      slot = Object.assign(slots.get(key) ?? {}, { agent, cwd, isCurrent, sources, ...mcp })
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
    if (layers.some(({ root }) => root.isPartial)) await fetch(layers, slot.agent, needs)
    const drift = await driftFor(slot, layers[0] as Layer)
    const { agent, servers, made: previous } = slot
    const config = agent.config.skills
    const faults = [...slot.faults, ...missingFolders(layers)]
    const versions = layers.map(({ root }) => [root.revision, root.edition])
    const signature = JSON.stringify([versions, config, drift.paths, servers, faults])
    const isSame =
      signature === previous?.signature && layers.every(({ root }, at) => root === previous.layers[at]?.root)
    const held = layers.map(({ root }) => root.isPartial && root.entries.size).join()
    if (isSame && held === previous.held) return previous.view
    const parts = { layers, config, drift, servers, faults, agentDir: agent.dir }
    const resolved = resolveShared(parts, agent.commit)
    const { view } = resolved
    const settings = JSON.stringify(config)
    slot.made = { layers, settings, signature, held, ...resolved }
    // A change of settings, such as a skill switched off, is announced by its commit.
    if (previous && !isSame && slot.isCurrent)
      announce(slot, await view, await previous.view, settings === previous.settings)
    return view
  }

  /** Most chats' folders hold no skills, so their views differ only in empty roots, and can share all the rest. */
  function resolveShared(parts: ViewParts, commit: string): Resolved {
    const { layers, config, drift, servers, faults } = parts
    const filled = layers.filter(({ root, scope }) => scope === 'agent' || root.size > 0 || !root.isComplete)
    const states = filled.map(({ root, scope }) => [
      root.folder,
      scope,
      root.revision,
      root.entries.size,
      root.isComplete,
      root.isPartial,
    ])
    const usesCommit = servers.length + drift.paths.length > 0
    const contents = JSON.stringify([states, config, drift.paths, faults, usesCommit && commit])
    const edition = filled.map(({ root }) => root.edition).join()
    const alike = Array.from(slots.values(), ({ made }) => made).filter(
      (made) =>
        made?.contents === contents && filled.every(({ root }) => made.layers.some((layer) => layer.root === root)),
    )
    const twin = alike.find((made) => made?.edition === edition) ?? alike[0]
    const share = (view: View): View => ({
      ...view,
      layers,
      derived: twin?.edition === edition ? view.derived : new Map(),
    })
    return { contents, edition, view: twin ? twin.view.then(share) : resolveView(parts) }
  }

  /** Fills partial roots with every skill that could bear on the names in play. */
  async function fetch(layers: Layer[], agent: AgentVersion, needs: string[] | undefined): Promise<void> {
    for (const { root, scope } of layers) {
      const isNameable = root.size * LEAST_TOKENS_PER_NAME < deps.settings.get().catalogTokens
      if (root.isPartial && (!needs || isNameable || scope === 'agent')) await root.fetchAll()
    }
    const near = layers.flatMap(({ root }) => (root.isPartial ? [] : [...root.entries.values()]))
    const names = [...(needs ?? []), ...agent.config.skills.pinned].flatMap(declarableAs)
    const keys = [...names, ...near.map(({ facts }) => facts.name)].map(keyOf)
    for (const { root } of layers) if (root.isPartial) root.fetch(keys)
  }

  function driftFor(slot: Slot, { root }: Layer): Drift | Promise<Drift> {
    if (!slot.isCurrent) return NO_DRIFT
    const key = `${slot.agent.commit} ${root.looks}`
    if (slot.drift?.key !== key || root !== slot.drift.root) {
      const found = driftOf(deps, slot.agent, root)
      found.catch(() => (slot.drift = undefined))
      slot.drift = { key, root, found }
    }
    return slot.drift.found
  }

  function announce({ agent, cwd }: Slot, view: View, previous: View, isNews: boolean): void {
    const count = usableCount(view)
    const notice =
      isNews && view.isComplete && previous.isComplete ? phrase('skillProblems.refreshed', { count }) : undefined
    deps.events.emit('skills.changed', { agentId: agent.id, cwd, count, notice })
  }

  const look: Views['look'] = async (from, effort, work) => {
    const slot = await slotFor(from)
    return library.run(async () => work(await update(slot, effort, from.needs)))
  }

  async function refreshAll(): Promise<void> {
    for (const [key, { agent, cwd, isCurrent }] of Array.from(slots)) {
      if (!isCurrent) continue
      const current = await deps.agents.current(agent.id).catch(() => undefined)
      if (current) await look({ agent: current, cwd, needs: [] }, 'known', () => undefined)
      else slots.delete(key)
    }
  }

  if (deps.watching) deps.onClose(deps.events.on('agents.committed', library.wake))

  return { library, look, doubt: library.doubt }
}
