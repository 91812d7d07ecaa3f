import { useState } from 'react'
import type { SkillPage, SkillScope, SkillStatus } from '../../shared/contract/skills.ts'
import { api } from '../lib/api.ts'
import { readInPages } from '../lib/read-in-pages.ts'
import { type Query, useQuery } from '../lib/use-query.ts'
import type { Viewpoint } from './viewpoint.ts'

const FIRST_PAGE = 200

export const CHANGES = ['skills.changed', 'skills.trustChanged', 'agents.committed'] as const

export interface Filters {
  query: string
  scope?: SkillScope
  status?: SkillStatus
  withProblems?: boolean
}

async function everySkill(input: (Viewpoint & Filters) | undefined): Promise<SkillPage | undefined> {
  if (!input) return undefined
  const [skills, last] = await readInPages(Infinity, {
    read: (slice) => api.skills.page({ ...input, ...slice }),
    rowsOf: (page) => page.skills,
    keyOf: ({ path }) => path,
  })
  return { ...last, skills }
}

/** The first page at once, and the whole of a long list once `loadRest` asks for it. */
export function useLibrary(viewpoint: Viewpoint, filters: Filters): Query<SkillPage> & { loadRest(): void } {
  const [wantsAll, setWantsAll] = useState(false)
  const input = { ...viewpoint, ...filters, query: filters.query.trim() }
  const first = useQuery(api.skills.page, { ...input, limit: FIRST_PAGE }, [...CHANGES, 'skills.indexing'])
  const isLong = wantsAll && !first.loading && first.data?.complete && first.data.total > FIRST_PAGE
  const whole = useQuery(everySkill, isLong ? input : undefined, CHANGES)
  const data = isLong && whole.data && !whole.loading ? whole.data : first.data
  return { ...first, data, loadRest: () => setWantsAll(true) }
}
