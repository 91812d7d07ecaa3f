import { z } from 'zod'
import { method } from './method.ts'
import { SEARCH_SERVICES } from './names.ts'
import { addressSchema, secretValueSchema } from './settings.ts'

export type SearchServiceName = (typeof SEARCH_SERVICES)[number]

/** What the user must give for each service. */
export const SEARCH_NEEDS: Record<SearchServiceName, 'key' | 'address' | undefined> = {
  'tavily-free': undefined,
  tavily: 'key',
  brave: 'key',
  bocha: 'key',
  zhipu: 'key',
  searxng: 'address',
}

export const searchChoiceSchema = z.object({
  service: z.enum(SEARCH_SERVICES),
  key: secretValueSchema.optional(),
  address: addressSchema.optional(),
})

export type SearchChoice = z.infer<typeof searchChoiceSchema>

export const searchMethods = {
  /** Chooses where `web_search` sends its queries. With null, the next search asks again. */
  setSearchService: method(() => searchChoiceSchema.nullable()).returns<void>(),
}
