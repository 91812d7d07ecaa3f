import type { SearchChoice } from '../../../shared/contract/search.ts'
import { fail, messageOf, type PrenticeError } from '../../../shared/errors.ts'
import { parseJson } from '../../../shared/json.ts'
import { shortLine } from '../../../shared/shorten.ts'
import { bytesOf } from '../../base/body.ts'
import { REDACTED } from '../../text/redact.ts'
import type { ToolsDeps } from '../deps.ts'
import { type Hit, MAX_RESULTS, SERVICES } from './services.ts'

const TIMEOUT_SECONDS = 30
const MAX_REPLY_BYTES = 5 * 1024 * 1024
const MAX_CHARS = { title: 200, text: 700, date: 30, url: 2000, error: 300 }

/** Asks the service, and gives its results as text for the model. */
export async function search(
  deps: Pick<ToolsDeps, 'fetch'>,
  { service, key, address: own = '' }: SearchChoice,
  query: string,
  stop: AbortSignal,
): Promise<string> {
  const { address = own.replace(/(\/search)?\/*$/, ''), request, hits } = SERVICES[service]
  const { path, headers, body } = request(query, key)
  const host = new URL(address).host
  const failure = (why: 'unreachable' | 'refused' | 'limited' | 'noJson' | 'failed', said: string): PrenticeError => {
    // A key that is being tried out is not yet one that the key store would hide.
    const cause = lineOf(key ? said.replaceAll(key, REDACTED) : said, MAX_CHARS.error)
    return fail('failed', `search.errors.${why}`, { host, cause })
  }

  const signal = AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_SECONDS * 1000)])
  let status: number
  let reply: string
  try {
    const response = await deps.fetch(address + path, {
      signal,
      // A redirect would take the key along.
      redirect: key ? 'error' : 'follow',
      headers: { accept: 'application/json', ...(body && { 'content-type': 'application/json' }), ...headers },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    })
    status = response.status
    reply = (await bytesOf(response.body, MAX_REPLY_BYTES)).toString()
  } catch (error) {
    stop.throwIfAborted()
    throw failure('unreachable', messageOf((error as Error).cause ?? error))
  }

  if (status === 403 && service === 'searxng') throw failure('noJson', '')
  if (status === 401 || status === 403) throw failure('refused', `${status} ${reply}`)
  if (status === 429) throw failure('limited', reply)
  const found = status === 200 ? hits.safeParse(parseJson(reply)).data : undefined
  if (!found) throw failure('failed', `${status} ${reply}`)
  return resultsText(found)
}

function resultsText(hits: Hit[]): string {
  const byUrl = new Map<string, Hit>()
  for (const hit of hits) {
    const url = typeof hit.url === 'string' && hit.url.length <= MAX_CHARS.url ? URL.parse(hit.url) : null
    if (url && /^https?:$/.test(url.protocol) && !byUrl.has(url.href)) byUrl.set(url.href, hit)
  }
  if (byUrl.size === 0) return 'No results. Try fewer or other words.'
  const results = [...byUrl].slice(0, MAX_RESULTS).map(([url, { title, text, date }], index) => {
    const name = (lineOf(title, MAX_CHARS.title) || url).replaceAll(/[[\]\\]/g, '\\$&')
    const link = `[${name}](${url.replaceAll('(', '%28').replaceAll(')', '%29')})`
    return (
      `${index + 1}. ${link} ${lineOf(date, MAX_CHARS.date)}`.trimEnd() +
      `\n   ${lineOf(text, MAX_CHARS.text)}`.trimEnd()
    )
  })
  return [
    ...results,
    '[These are excerpts; fetch_url reads a page. In your answer, link each source that you use.]',
  ].join('\n')
}

/** On one line, so that no result can pass for another, or for a note from the app. */
function lineOf(value: unknown, maxChars: number): string {
  return typeof value === 'string' ? shortLine(value, maxChars) : ''
}
