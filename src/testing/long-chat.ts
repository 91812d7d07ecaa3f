import { isDeepStrictEqual } from 'node:util'
import { skillFile, testChat } from './chat-bench.ts'

/** Whether a chat-completions request is the one before it plus something. */
export function extendsRequest(before: any, after: any): boolean {
  return isDeepStrictEqual({ ...after, messages: after.messages.slice(0, before.messages.length) }, before)
}

export const skillAt = (name: string, body: string) => ({ [`skills/${name}/SKILL.md`]: skillFile(name, body) })

/** A chat that has just stopped being short. */
export async function longChat(options: Parameters<typeof testChat>[0] = {}) {
  const chat = await testChat({ window: 200_000, ...options })
  await chat.say('Hello')
  await chat.say('word '.repeat(5000))
  const { requests } = chat.model
  const start = requests.length
  return {
    ...chat,
    /** How many requests since then did not extend the one before. */
    rewrites: () =>
      requests.slice(start).filter((request, at) => !extendsRequest(requests[start + at - 1], request)).length,
    commit: (path: string, rewrite: (text: string | undefined) => string) =>
      chat.core.agents.commitSwitch('default', { intent: `Edit ${path}`, path, rewrite }),
    lastMiss: async () => (await chat.chats.context({ chatId: chat.chatId })).lastMiss,
  }
}
