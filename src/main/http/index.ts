import type { HttpDeps } from './deps.ts'
import type { LocalApi } from './service.ts'
import { type Bearer, digestOf, newToken, storedBearer } from '../storage/api-tokens.ts'

export function createLocalApi(deps: HttpDeps): LocalApi {
  const servers = new Map<number, Promise<string>>()
  // A chat's token lives only as long as this process.
  const chatTokens = new Map<string, string>()
  const chatBearers = new Map<string, Bearer>()
  const bearerOf = (token: string): Bearer | undefined =>
    chatBearers.get(digestOf(token)) ?? storedBearer(deps.db, token)

  function serve(port: number): Promise<string> {
    const serving = servers.get(port) ?? import('./server.ts').then(({ listen }) => listen(deps, port, bearerOf))
    servers.set(port, serving)
    serving.catch(() => servers.delete(port))
    return serving
  }

  return {
    serve,
    async accessFor({ chatId, agentId }) {
      const key = JSON.stringify([chatId, agentId])
      const token = chatTokens.get(key) ?? newToken('agent')
      chatTokens.set(key, token)
      const unshown = chatBearers.get(digestOf(token))?.unshown ?? []
      chatBearers.set(digestOf(token), { role: 'agent', chatId, agentId, unshown })
      return { url: await serve(0), token, takeProposals: () => unshown.splice(0) }
    },
    promptSection: (agentId) => `## Local API
From bash: curl -H "Authorization: Bearer $PRENTICE_TOKEN" "$PRENTICE_API/api/agents/${encodeURIComponent(agentId)}/files/<path>" reads one of your own files. With -X PUT --data-binary @file it proposes a new text (?intent= says why). /pending and /history list changes. Only the owner can approve.`,
  }
}
