import { fail } from '../../../shared/errors.ts'
import { abortable } from '../../base/abortable.ts'
import type { SkillsDeps } from '../deps.ts'
import type { Catalog, LoadOptions, SkillSet } from '../service.ts'
import { viewForReloading, viewForSelecting } from '../view/by-name.ts'
import { compareText, keyOf, keyOfTyped } from '../view/names.ts'
import { preloadedNames } from '../view/preloaded.ts'
import { isOffered, type Skill, skillsCalled, type View } from '../view/view.ts'
import type { Viewpoint, Views } from '../view/views.ts'
import { FINDER, listingOf } from './catalog.ts'
import { skillMeantBy, sourcesOfTool } from './near-names.ts'
import { notFound, refusalOf } from './refusals.ts'
import { findSkills, hintFor, searchOffered } from './finding.ts'
import { createLoader } from './load.ts'

const NEAREST = 5

type VisibleTo = (from: Viewpoint) => Promise<SkillSet>

export function createSkillSets(deps: SkillsDeps, views: Views): VisibleTo {
  const loader = createLoader(deps)

  function catalogOf(from: Viewpoint, view: View, contextWindow: number, recentlyUsed: string[]): Catalog {
    const listing = listingOf(deps, view, contextWindow, recentlyUsed)
    if (listing.isWhole) return { ...listing.offer, hint: async () => undefined }
    return {
      ...listing.offer,
      finder: { ...FINDER, run: (args) => findSkills(views, from, args) },
      hint: (message) => hintFor(views, from, listing, message),
    }
  }

  async function usable(from: Viewpoint, seen: View, name: string, by: LoadOptions['by']): Promise<Skill> {
    const key = keyOfTyped(name)
    const view = await (by === 'state' ? viewForReloading(views, from, seen, key) : viewForSelecting(views, from, key))
    const called = skillsCalled(view, key)
    if (called.length > 1) {
      throw fail('invalid', 'plugins.errors.ambiguous', { name, names: called.map((one) => one.name).join(', ') })
    }
    const skill = called[0] ?? (by === 'model' ? await skillMeantBy(deps, view, name) : undefined)
    if (!skill && by === 'state') throw notFound(view, name, [])
    if (!skill) {
      const near = await views.withView(from, 'cached', (now) => searchOffered(views, now, name, NEAREST))
      throw notFound(view, name, near, by)
    }
    const refusal = refusalOf(view, skill, by)
    if (refusal) throw refusal
    return skill
  }

  return async (from) => {
    const view = await views.get(from, 'cached')
    return {
      catalog: async ({ contextWindow, recentlyUsed }) => catalogOf(from, view, contextWindow, recentlyUsed),
      async load(name, { by, args, withoutServers, signal, maxToolTokens }) {
        const skill = await usable(from, view, name, by)
        if (!skill.server) return loader(skill, from, args)
        if (withoutServers) {
          const text = 'Its server is not started in a trial, or for another agent’s subagent.'
          return { name: skill.name, text, tools: [] }
        }
        const opening = skill.server.open(maxToolTokens)
        const { instructions, ...tools } = await (signal ? abortable(opening, signal) : opening)
        return { name: skill.name, text: instructions, ...tools }
      },
      subagents: async () =>
        view.subagents
          .filter(({ name }, at, all) => all.findIndex((other) => keyOf(other.name) === keyOf(name)) === at)
          .map(({ name, entry }) => ({ name, description: entry.facts.description }))
          .sort((one, other) => compareText(one.name, other.name)),
      subagent: async (name) => (await import('./subagents.ts')).loadSubagent(view, name, from.cwd),
      preloaded: () => preloadedNames(views, from, view),
      offers: (name) => skillsCalled(view, keyOfTyped(name)).some((skill) => isOffered(view, skill)),
      sourcesOf: (toolName) => sourcesOfTool(deps, view, toolName),
    }
  }
}
