import { z } from 'zod'
import type { SearchServiceName } from '../../../shared/contract/search.ts'

export const MAX_RESULTS = 8
const ZHIPU_QUERY_CHARS = 70

/** A result as a service gives it: any part may be missing, or of another type. */
export type Hit = Record<'title' | 'url' | 'text' | 'date', unknown>

export interface SearchService {
  /** None for a service that the user runs. */
  address?: string
  /** With a body it is a POST. */
  request(query: string, key: string | undefined): { path: string; headers?: Record<string, string>; body?: object }
  /** Finds the results in a reply, and fails for a reply that is something else. */
  hits: z.ZodType<Hit[]>
}

const listOf = (hitOf: (item: Record<string, unknown>) => Hit): z.ZodType<Hit[]> =>
  z.array(z.record(z.string(), z.unknown()).catch({}).transform(hitOf))

const bearer = (key: string | undefined): Record<string, string> => ({ authorization: `Bearer ${key}` })

const tavily: SearchService = {
  address: 'https://api.tavily.com',
  request: (query, key) => ({
    path: '/search',
    headers: key ? bearer(key) : { 'x-tavily-access-mode': 'keyless' },
    body: { query, max_results: MAX_RESULTS },
  }),
  hits: z
    .object({
      results: listOf(({ title, url, content, published_date }) => ({
        title,
        url,
        text: content,
        date: published_date,
      })),
    })
    .transform(({ results }) => results),
}

const brave: SearchService = {
  address: 'https://api.search.brave.com',
  request: (q, key = '') => ({
    path: `/res/v1/web/search?${new URLSearchParams({ q, count: String(MAX_RESULTS), text_decorations: 'false' })}`,
    headers: { 'x-subscription-token': key },
  }),
  hits: z
    .object({
      type: z.literal('search'),
      web: z
        .object({
          results: listOf(({ title, url, description, age }) => ({ title, url, text: description, date: age })),
        })
        .nullish(),
    })
    .transform(({ web }) => web?.results ?? []),
}

const bochaPages = listOf(({ name, url, summary, snippet, datePublished }) => ({
  title: name,
  url,
  text: summary || snippet,
  date: datePublished,
}))

const bocha: SearchService = {
  address: 'https://api.bochaai.com',
  request: (query, key) => ({
    path: '/v1/web-search',
    headers: bearer(key),
    body: { query, count: MAX_RESULTS, summary: true },
  }),
  hits: z
    .object({ data: z.object({ webPages: z.object({ value: bochaPages.nullish() }).nullish() }) })
    .transform(({ data }) => data.webPages?.value ?? []),
}

const zhipu: SearchService = {
  address: 'https://open.bigmodel.cn',
  request(query, key) {
    if (Array.from(query).length > ZHIPU_QUERY_CHARS) {
      throw new Error(`This search service takes ${ZHIPU_QUERY_CHARS} characters at most. Shorten the query.`)
    }
    const body = { search_query: query, search_engine: 'search_std', search_intent: false, count: MAX_RESULTS }
    return { path: '/api/paas/v4/web_search', headers: bearer(key), body }
  },
  hits: z
    .object({
      search_result: listOf(({ title, link, content, publish_date }) => ({
        title,
        url: link,
        text: content,
        date: publish_date,
      })),
    })
    .transform(({ search_result }) => search_result),
}

const searxng: SearchService = {
  request: (q) => ({ path: `/search?${new URLSearchParams({ q, format: 'json' })}` }),
  hits: z
    .object({
      results: listOf(({ title, url, content, publishedDate }) => ({ title, url, text: content, date: publishedDate })),
      unresponsive_engines: z.array(z.unknown()).default([]),
    })
    // It answers like this when the engines behind it have blocked it.
    .refine(({ results, unresponsive_engines }) => results.length > 0 || unresponsive_engines.length === 0)
    .transform(({ results }) => results),
}

export const SERVICES: Record<SearchServiceName, SearchService> = {
  'tavily-free': tavily,
  tavily,
  brave,
  bocha,
  zhipu,
  searxng,
}
