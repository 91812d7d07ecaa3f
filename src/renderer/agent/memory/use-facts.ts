import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import type { FactPage, ListedFact } from '../../../shared/contract/memory.ts'
import { api } from '../../lib/api.ts'
import { type Query, useQuery } from '../../lib/use-query.ts'

export const PAGE = 100

/** What the Memory tab's list and pane share. */
export const useMemoryView = create<{ query: string; limit: number; selectedKey?: string }>(() => ({
  query: '',
  limit: PAGE,
}))

export const keyOf = ({ path, heading, text }: Pick<ListedFact, 'path' | 'heading' | 'text'>): string =>
  JSON.stringify([path, heading, text])

export function useFacts(agentId: string): Query<FactPage> & { facts: ListedFact[]; selected?: ListedFact } {
  const { query, limit, selectedKey } = useMemoryView()
  const asked = useQuery(api.agents.facts, { agentId, query: query.slice(0, 1000), limit }, ['agents.committed'])
  const askAgain = useEffectEvent(asked.reload)
  // Each call dates more of a long history.
  useEffect(() => {
    if (asked.data?.facts.some(({ version }) => !version)) askAgain()
  }, [asked.data])
  // A line that a file repeats is one fact: a change applies to each copy.
  const facts = [...new Map(asked.data?.facts.map((fact) => [keyOf(fact), fact])).values()]
  return { ...asked, facts, selected: facts.find((fact) => keyOf(fact) === selectedKey) ?? facts[0] }
}
