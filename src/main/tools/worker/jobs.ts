import type { Merge } from '../../diff/merge.ts'
import type { Comparison, Patch } from '../../diff/unified.ts'
import type { Search } from '../files/search.ts'
import type { Rewrite } from '../files/text-edits.ts'
import type { Served } from '../../documents/web-page.ts'

export interface Jobs {
  search(input: Search): Promise<string>
  rewrite(input: Rewrite): Promise<string>
  patch(input: Comparison): Promise<Patch>
  merge(input: Merge): Promise<{ text: string; conflict: boolean }>
  page(input: Served): Promise<string>
}

export const jobs: Jobs = {
  search: async (input) => (await import('../files/search.ts')).search(input),
  rewrite: async (input) => (await import('../files/text-edits.ts')).rewrite(input),
  patch: async (input) => (await import('../../diff/unified.ts')).patchOf(input),
  merge: async (input) => (await import('../../diff/merge.ts')).mergeText(input),
  page: async (input) => (await import('../../documents/web-page.ts')).webPageText(input),
}
