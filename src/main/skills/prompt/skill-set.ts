import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { AgentVersion } from '../../base/agent-version.ts'
import { lazy } from '../../base/lazy.ts'
import type { SkillsDeps } from '../deps.ts'
import { fileOf, isStamped } from '../library/entry.ts'
import type { Catalog, LoadOptions, SkillSet } from '../service.ts'
import { keyOf } from '../view/names.ts'
import { isOffered, type Skill, type View } from '../view/view.ts'
import type { Effort, Viewpoint, Views } from '../view/views.ts'
import { FINDER, listingOf } from './catalog.ts'
import { notFound, refusalOf } from './refusals.ts'
import { APP_SKILLS, PROVIDERS } from './tool-names.ts'

const NEAREST = 5

type VisibleTo = (agent: AgentVersion, cwd: string | undefined) => Promise<SkillSet>

export function createSkillSets(deps: SkillsDeps, views: Views): VisibleTo {
  const finding = lazy(() => import('./finding.ts'))
  const loader = lazy(async () => (await import('./load.ts')).createLoader(deps))

  function catalogOf(from: Viewpoint, view: View, contextWindow: number, recentlyUsed: string[]): Catalog {
    const listing = listingOf(deps, view, contextWindow, recentlyUsed)
    if (listing.isWhole) return { selector: listing.selector, hint: async () => undefined }
    return {
      selector: listing.selector,
      finder: { ...FINDER, run: async (args) => (await finding()).findSkills(views, from, args) },
      hint: async (message) => (await finding()).hintFor(views, from, listing, message),
    }
  }

  async function usable(from: Viewpoint, seen: View, name: string, by: LoadOptions['by']): Promise<Skill> {
    const key = keyOf(name.trim().normalize())
    const allowed = (view: View, skill: Skill): Skill => {
      const refusal = refusalOf(view, skill, by)
      if (refusal) throw refusal
      return skill
    }
    const look = (effort: Effort): Promise<View> => views.look({ ...from, needs: [key] }, effort, (view) => view)
    let view = by !== 'state' ? await look('fresh') : seen.isPartial ? await look('known') : seen
    const stale = view.byName.get(key)
    if (stale?.root && !(by === 'state' && stale.root.isExact) && !isStamped(fileOf(stale.entry), stale.entry.stamp)) {
      stale.root.touch(stale.entry.outer ?? stale.entry.folder)
      view = await look('known')
    }
    const known = view.byName.get(key)
    if (known && (by === 'state' || isCertain(view, known))) return allowed(view, known)
    if (by === 'state' && view.isComplete) throw notFound(name, [])
    if (!known) views.doubt()
    return views.look(from, 'exact', async (exact) => {
      const skill = exact.byName.get(key)
      if (skill) return allowed(exact, skill)
      throw notFound(name, await (await finding()).searchOffered(views, exact, name, NEAREST), by)
    })
  }

  return async (agent, cwd) => {
    const from = { agent, cwd }
    const look = (needs?: string[]): Promise<View> => views.look({ ...from, needs }, 'known', (known) => known)
    const view = await look([])
    return {
      catalog: async ({ contextWindow, recentlyUsed }) =>
        catalogOf(from, view.isPartial ? await look(recentlyUsed) : view, contextWindow, recentlyUsed),
      async load(name, { by, args, withoutServers }) {
        const skill = await usable(from, view, name, by)
        if (skill.server && withoutServers)
          return { name: skill.name, text: 'Its server is not started in a trial.', tools: [] }
        return (await loader())(skill, agent, args)
      },
      async providerOf(toolName) {
        const builtIn = view.byName.get(PROVIDERS.get(toolName) ?? '')
        if (builtIn?.scope === 'builtin' && isOffered(view, builtIn)) return builtIn.name
        for (const skill of (await look()).skills) {
          const { name, entry, server } = skill
          if (!isOffered(view, skill)) continue
          if (server && toolName.startsWith(`${server.name}__`)) return name
          if (!entry.hasCode) continue
          const known = await deps.skills.code.knownTools({ name, folder: entry.folder })
          if ((known?.map((tool) => tool.name) ?? entry.facts.tools)?.includes(toolName)) return name
        }
        return undefined
      },
    }
  }
}

/**
 * Whether a skill can have its name without a look at every file. Of an earlier, large root it is enough to know that
 * no skill has come or gone, and that no folder bears the name.
 */
function isCertain({ layers }: View, skill: Skill): boolean {
  if (skill.server || (skill.scope === 'builtin' && APP_SKILLS.has(skill.name))) return true
  const position = layers.findIndex(({ root }) => root === skill.root)
  const isFirst = layers
    .slice(0, position)
    .every(({ root }) => root.isExact || (root.isSettled && !existsSync(join(root.folder, skill.name))))
  return isFirst && skill.status === 'ready' && skill.root?.isSettled === true
}
