import { existsSync } from 'node:fs'
import { startSlices } from '../../base/slices.ts'
import { badArguments } from '../../base/define-tool.ts'
import type { ToolResult } from '../../base/tool.ts'
import { fileOf } from '../library/entry.ts'
import { search } from '../search/rank.ts'
import { isOffered, type Skill, type View } from '../view/view.ts'
import type { Viewpoint, Views } from '../view/views.ts'
import { FINDER } from './catalog.ts'
import { clipToBytes, describe, type Layout, tokensOf, uncut } from './layout.ts'

export const HINTED = 5
const HINT_TOKENS = 250
const FOUND = 10
const FOUND_DESCRIPTION_BYTES = 400
const MAX_QUERIES = 5

export function searchOffered(views: Views, view: View, query: string, limit: number): Skill[] {
  return search(views.library.cache, view, query, { limit, accepts: (skill) => isOffered(view, skill) })
}

export async function findSkills(views: Views, from: Viewpoint, args: unknown): Promise<ToolResult> {
  const given = [(args as { queries?: unknown } | null)?.queries].flat()
  const queries = given.filter((query): query is string => typeof query === 'string' && query.trim() !== '')
  if (queries.length === 0) throw badArguments(FINDER.name, 'queries must be a list of one to three strings')
  const found = await views.withView(from, 'verified', async (view) => {
    const asked = queries.slice(0, MAX_QUERIES)
    // Queries may be wordings of one need or separate needs, so each is searched alone as well as with the others.
    const rankings: Skill[][] = []
    const slice = startSlices()
    for (const query of new Set([asked.join(' \n '), ...asked])) {
      if (slice.isOver()) await slice.next()
      rankings.push(searchOffered(views, view, query, FOUND))
    }
    const places = Array.from({ length: FOUND }, (_, place) => rankings.flatMap((ranking) => ranking[place] ?? []))
    return [...new Set(places.flat())].slice(0, FOUND)
  })
  if (found.length === 0) return { text: 'No skill matches. Try other keywords, in English, or go on without a skill.' }
  const lines = found.map((skill) => `${skill.name}: ${clipToBytes(uncut(skill), FOUND_DESCRIPTION_BYTES)}`)
  return {
    text: ['Best matches first. Load one with select_skill, or go on without if none fits.', ...lines].join('\n'),
  }
}

/** The best matches for a message, but for those that the catalog describes in full. */
export async function hintFor(
  views: Views,
  from: Viewpoint,
  layout: Layout,
  message: string,
): Promise<string | undefined> {
  const best = await views.withView(from, 'cached', (view) => searchOffered(views, view, message, HINTED))
  const shown = new Map(Array.from(layout.shown, ([{ name }, description]) => [name, description]))
  let room = HINT_TOKENS
  const lines = best
    .filter((skill) => shown.get(skill.name) !== uncut(skill) && (skill.server || existsSync(fileOf(skill.entry))))
    .map((skill) => `${skill.name}: ${describe(skill, 'short')}`)
    .filter((line) => (room -= tokensOf(line)) >= 0)
  if (lines.length === 0) return undefined
  return ['Skills that share words with this message (a guess; find_skills searches better):', ...lines].join('\n')
}
