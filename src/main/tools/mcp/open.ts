import { z } from 'zod'
import { defineTool } from '../../base/define-tool.ts'
import type { Tool } from '../../base/tool.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { keepingSecrets } from '../keeping-secrets.ts'
import type { OpenedServer } from '../service.ts'
import type { Listing } from './connection.ts'
import { SignInNeeded } from './oauth/authorizer.ts'
import { resourceTools } from './resources.ts'
import { type ServerHandle, signingIn, toolNameOf, toolOf } from './server-tools.ts'
import { searchTools } from './tool-search.ts'

/** Past either, a server's tools are found by search, and not sent with every request. */
const LISTED = { tools: 60, tokens: 16_000 }

/** A skill is loaded again before every request, so its tools are made once for each listing. */
const made = new WeakMap<Listing, { own: Tool[]; resources: Tool[]; search: Tool[]; tokens: number }>()

export async function openServer(handle: ServerHandle, maxToolTokens = Infinity): Promise<OpenedServer> {
  let listing: Listing
  try {
    listing = await (await handle.connect()).list()
  } catch (error) {
    if (!(error instanceof SignInNeeded)) throw error
    const tool = signInTool(handle)
    const instructions = `The ${handle.name} server answered HTTP 401: the user must sign in before its tools appear. Call ${tool.name} now.`
    return { instructions, tools: [tool], unlisted: [] }
  }
  const { own, resources, search, tokens } = made.get(listing) ?? toolsIn(handle, listing)
  const fits = own.length <= LISTED.tools && tokens <= Math.min(LISTED.tokens, maxToolTokens)
  return {
    instructions: listing.instructions || `The ${handle.name} server is ready. Use its tools.`,
    tools: [...(fits ? own : search), ...resources],
    unlisted: fits ? search : own,
  }
}

function toolsIn(handle: ServerHandle, listing: Listing): NonNullable<ReturnType<typeof made.get>> {
  const guarded = (tool: Tool): Tool => keepingSecrets(handle.toolbox.deps, tool)
  const taken = new Set(listing.tools.map(({ name }) => name))
  const freeName = (name: string): string => (taken.has(name) ? freeName(`${name}_`) : name)
  const own = new Map(listing.tools.map((tool) => [tool.name, guarded(toolOf(handle, tool))]))
  const tools = {
    own: [...own.values()],
    resources: listing.hasResources ? resourceTools(handle, freeName).map(guarded) : [],
    search: searchTools(handle.name, own, freeName),
    tokens: estimateTokens(JSON.stringify(listing.tools)),
  }
  made.set(listing, tools)
  return tools
}

function signInTool(handle: ServerHandle): Tool {
  const tool = defineTool({
    name: toolNameOf(handle.name, 'sign_in'),
    description: `Show the user a card to sign in to ${handle.name}, and wait until they have.`,
    input: z.object({}),
    async run(_, context) {
      await signingIn(handle, context, (connection) => connection.list())
      return { text: `The user is signed in to ${handle.name}, and you have its tools now. Go on with the request.` }
    },
  })
  return keepingSecrets(handle.toolbox.deps, tool)
}
