import { z } from 'zod'
import { defineTool } from '../../base/define-tool.ts'
import type { Tool, ToolContext } from '../../base/tool.ts'
import type { Toolbox } from '../toolbox.ts'
import { chosenService } from './choice.ts'
import { chooseAndSearch } from './first-use.ts'
import { search } from './search.ts'

/** The most that Brave and Tavily take. */
const MAX_QUERY_CHARS = 400

export function createWebSearch({ deps }: Toolbox): Tool {
  /** By chat. Searches that run together share one question. */
  const firstUses = new Map<string, Promise<string>>()

  async function resultsFor(query: string, context: ToolContext): Promise<string> {
    const { chatId, signal } = context
    if (deps.secrets.redact(query) !== query) throw new Error('Nothing was searched: the query holds a key or secret.')
    const choice = await chosenService(deps)
    if (choice) return search(deps, choice, query, signal)
    const underWay = firstUses.get(chatId)
    if (underWay) return underWay.then(() => resultsFor(query, context))
    const firstUse = chooseAndSearch(deps, query, context).finally(() => firstUses.delete(chatId))
    firstUses.set(chatId, firstUse)
    return firstUse
  }

  return defineTool({
    name: 'web_search',
    aliases: ['WebSearch'],
    impliedBy: /\bweb_search\b/,
    runsWith: 'reads',
    description: 'Search the web. Gives titles, links and excerpts. Never put anything private into a query.',
    input: z.object({ query: z.string().trim().min(1).max(MAX_QUERY_CHARS) }),
    run: async ({ query }, context) => ({ text: await resultsFor(query, context) }),
  })
}
