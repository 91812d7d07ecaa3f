import { createAnalyser } from '../../text/search-terms.ts'
import type { Cache } from '../library/cache.ts'
import { compareText } from '../view/names.ts'
import { type Skill, skillsByFolder, type View } from '../view/view.ts'

export interface SearchOptions {
  limit: number
  accepts(skill: Skill): boolean
}

export function search(cache: Cache, view: View, query: string, { limit, accepts }: SearchOptions): Skill[] {
  const terms = [...new Set(createAnalyser()(query))].slice(0, 64)
  if (terms.length === 0) return []
  const rows = cache.query(
    (prepare) =>
      prepare(
        'SELECT folder, score FROM (SELECT rowid AS hit, -bm25(words, 8, 4, 1) AS score FROM words WHERE words MATCH ?) JOIN skills ON id = hit ORDER BY score DESC',
      )
        .raw()
        .all(terms.map((term) => `"${term}"`).join(' OR ')) as [string, number][],
  )
  return rows
    .flatMap(([folder, score]) => {
      const skill = skillsByFolder(view).get(folder)
      return skill && accepts(skill) ? [{ skill, score }] : []
    })
    .sort((one, other) => other.score - one.score || compareText(one.skill.name, other.skill.name))
    .slice(0, limit)
    .map(({ skill }) => skill)
}
