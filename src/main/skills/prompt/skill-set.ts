import type { AgentVersion } from '../../agents/service.ts'
import type { Core } from '../../core/core.ts'
import { lazy } from '../../core/lazy.ts'
import { fileOf, stampOf, UNSETTLED } from '../library/entry.ts'
import type { Catalog, LoadOptions, SkillSet } from '../service.ts'
import { keyOf } from '../view/names.ts'
import { isOffered, type Skill, type View } from '../view/view.ts'
import type { Viewpoint, Views } from '../view/views.ts'
import { FINDER, listingOf } from './catalog.ts'
import { notFound, refusalOf } from './refusals.ts'
import { APP_SKILLS, PROVIDERS } from './tool-names.ts'

const NEAREST = 5

type VisibleTo = (agent: AgentVersion, cwd: string | undefined) => Promise<SkillSet>

export function createSkillSets(core: Core, views: Views): VisibleTo {
  const finding = lazy(() => import('./finding.ts'))
  const loader = lazy(async () => (await import('./load.ts')).createLoader(core))

  function catalogOf(from: Viewpoint, view: View, contextWindow: number, recentlyUsed: string[]): Catalog {
    const listing = listingOf(core, view, contextWindow, recentlyUsed)
    if (listing.isWhole) return { selector: listing.selector, hint: async () => undefined }
    return {
      selector: listing.selector,
      finder: { ...FINDER, run: async (args) => (await finding()).findSkills(views, from, args) },
      async hint(message) {
        const { hintFor } = await finding()
        return views.look(from, 'known', (now) => hintFor(views, now, listing, message))
      },
    }
  }

  async function usable(from: Viewpoint, seen: View, name: string, by: LoadOptions['by']): Promise<Skill> {
    const key = keyOf(name.trim().normalize())
    const allowed = (view: View, skill: Skill): Skill => {
      const refusal = refusalOf(view, skill, by)
      if (refusal) throw refusal
      return skill
    }
    let view = by === 'state' ? seen : await views.look(from, 'fresh', (fresh) => fresh)
    const stale = view.byName.get(key)
    if (stale?.root && !(by === 'state' && stale.root.isExact) && !isUnchanged(stale)) {
      stale.root.touch(stale.entry.folder)
      view = await views.look(from, 'known', (known) => known)
    }
    const known = view.byName.get(key)
    if (known && (by === 'state' || isCertain(view, known))) return allowed(view, known)
    if (by === 'state' && view.isComplete) throw notFound(name, [])
    if (!known) views.doubt()
    return views.look(from, 'exact', async (exact) => {
      const skill = exact.byName.get(key)
      if (skill) return allowed(exact, skill)
      throw notFound(name, (await finding()).searchOffered(views, exact, name, NEAREST), by)
    })
  }

  return async (agent, cwd) => {
    const from = { agent, cwd }
    const view = await views.look(from, 'known', (known) => known)
    return {
      catalog: async ({ contextWindow, recentlyUsed }) => catalogOf(from, view, contextWindow, recentlyUsed),
      load: async (name, { by, args }) => (await loader())(await usable(from, view, name, by), agent, args),
      async providerOf(toolName) {
        const builtIn = view.byName.get(PROVIDERS.get(toolName) ?? '')
        if (builtIn?.scope === 'builtin' && isOffered(view, builtIn)) return builtIn.name
        for (const skill of view.skills) {
          const { name, entry, server } = skill
          if (!isOffered(view, skill)) continue
          if (server && toolName.startsWith(`${server.name}__`)) return name
          if (!entry.hasCode) continue
          const known = await core.skills.code.knownTools({ name, folder: entry.folder })
          if ((known?.map((tool) => tool.name) ?? entry.facts.tools)?.includes(toolName)) return name
        }
        return undefined
      },
    }
  }
}

function isUnchanged({ entry }: Skill): boolean {
  return entry.stamp !== UNSETTLED && entry.stamp === stampOf(fileOf(entry))
}

/** Whether looking at every file could not give this name to another skill. */
function isCertain({ layers }: View, skill: Skill): boolean {
  if (skill.server || (skill.scope === 'builtin' && APP_SKILLS.has(skill.name))) return true
  const position = layers.findIndex(({ root }) => root === skill.root)
  const isFirst = layers.slice(0, position).every(({ root }) => root.isExact)
  return isFirst && skill.status === 'ready' && skill.root?.isSettled === true
}
