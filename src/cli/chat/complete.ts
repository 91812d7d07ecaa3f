import type { Api } from '../../shared/contract/index.ts'

/** What Tab offers, and the end of the line that it would replace: commands, skill names, and paths after `@`. */
export async function complete(api: Api, chatId: string, line: string): Promise<[string[], string]> {
  const word = /\S*$/.exec(line)?.[0] ?? ''
  const offer = (candidates: string[]): [string[], string] => [candidates.filter((one) => one.startsWith(word)), word]
  if (word.startsWith('@')) {
    return offer((await api.chats.completePath({ chatId, query: word.slice(1) })).map((path) => `@${path}`))
  }

  const { agentId, cwd, scratchDir, context } = await api.chats.get({ chatId })
  const commands = await api.chats.commands()
  const skills = async (text: string) =>
    (await api.skills.complete({ agentId, cwd: cwd ?? scratchDir, text, limit: 200 })).map(({ name }) => name)
  if (line === word && word.startsWith('/')) {
    const named = [...commands, ...(await api.tools.mcpPrompts({ agentId, text: word.slice(1) }))]
    return offer([...named.map(({ name }) => name), ...(await skills(word.slice(1)))].map((name) => `/${name} `))
  }
  const completes = commands.find(({ name }) => line === `/${name} ${word}`)?.completes
  if (!completes) return offer([])
  return offer(completes === 'skill' ? await skills(word) : (context?.skills ?? []))
}
