import { FIND_SKILLS, SELECT_SKILL } from '../../../shared/known-tools.ts'
import type { ToolSpec } from '../../base/tool.ts'
import type { SkillsDeps } from '../deps.ts'
import type { Catalog } from '../service.ts'
import { SMALL_ROOT } from '../library/snapshot.ts'
import { perView, type View } from '../view/view.ts'
import { byName, type Layout, layOut, tokensOf, uncut } from './layout.ts'

/** The catalog takes at most this share of the model's window. */
const WINDOW_SHARE = 0.1
const LAYOUTS_KEPT = 8

export const FINDER: ToolSpec = {
  name: FIND_SKILLS,
  description:
    'Search all skills. The list in select_skill is cut short, so search before any task that a skill might cover. ' +
    'Give up to three keyword queries in the words a skill author would use (task, tool, format), at least one in English.',
  parameters: {
    type: 'object',
    properties: { queries: { type: 'array', items: { type: 'string' } } },
    required: ['queries'],
  },
}

const INTRODUCTION =
  'Load a skill’s instructions and tools. Select one before any task it covers; several can be active.'

export interface Listing extends Layout {
  offer: Pick<Catalog, 'selector' | 'openSelector' | 'listed'>
}

const listingsOf = perView(() => new Map<string, Listing>())

export function listingOf(deps: SkillsDeps, view: View, contextWindow: number, recentlyUsed: string[]): Listing {
  const budget = Math.min(deps.settings.get().catalogTokens, contextWindow * WINDOW_SHARE)
  const listings = listingsOf(view)
  const key = [budget, ...recentlyUsed].join('\0')
  let listing = listings.get(key)
  if (!listing) {
    const frame = tokensOf(INTRODUCTION) * 2
    const layout = layOut(view, budget - frame, tokensOf(JSON.stringify(FINDER)), recentlyUsed)
    const offer = {
      selector: selectorOf(layout, view, layout.outline === undefined),
      openSelector: selectorOf(layout, view, false),
      listed: [...layout.shown.keys()].map((skill) => ({ name: skill.name, description: uncut(skill) })),
    }
    listing = { ...layout, offer }
    if (listings.size >= LAYOUTS_KEPT) listings.clear()
    listings.set(key, listing)
  }
  return listing
}

/** A large library is not counted, so that its catalog stands still as skills come and go. */
function amountOf(leftOut: number, { isComplete, layers }: View): string {
  const largest = Math.max(...layers.map(({ snapshot }) => snapshot.entries.size))
  if (!isComplete) return 'Many'
  return largest <= SMALL_ROOT ? String(leftOut) : largest < 2000 ? 'Hundreds' : 'Thousands'
}

function selectorOf({ shown, leftOut, outline }: Layout, view: View, hasEnum: boolean): ToolSpec {
  const skills = [...shown.keys()].sort(byName)
  const described = skills.filter((skill) => shown.get(skill))
  const bare = skills.filter((skill) => !shown.get(skill)).map(({ name }) => name)
  const lines = [INTRODUCTION, ...described.map((skill) => `${skill.name}: ${shown.get(skill)}`)]
  if (bare.length > 0) lines.push(hasEnum ? 'The other skills are named in skill_name.' : `Also: ${bare.join(', ')}`)
  if (outline) {
    const topics = outline.length > 0 ? `, on ${outline.join(', ')} and more` : ''
    lines.push(`${amountOf(leftOut, view)} more skills are not listed${topics}. Find them with find_skills.`)
  }
  const names = hasEnum && skills.length > 0 ? { enum: skills.map(({ name }) => name) } : {}
  return {
    name: SELECT_SKILL,
    description: lines.join('\n'),
    parameters: { type: 'object', properties: { skill_name: { type: 'string', ...names } }, required: ['skill_name'] },
  }
}
