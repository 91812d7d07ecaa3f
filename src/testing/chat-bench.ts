import type { AppOptions } from '../main/core/options.ts'
import { openCore, testWorld } from './test-app.ts'
import { type World, writeFiles } from './world.ts'

export const skillFile = (name: string, body: string, frontmatter = 'tools: [read_file]') =>
  `---\nname: ${name}\ndescription: The ${name} skill.\n${frontmatter}\n---\n${body}\n`

/** One chat in a world, through the owner's API. A second call with the same world stands for another process. */
export async function openTestChat(world: World, options: AppOptions = {}) {
  const { core, api } = openCore(world, options)
  const { id: chatId } = await api.chats.create({ id: 'test', cwd: world.cwd })
  const next = <Type extends Parameters<typeof core.events.on>[0]>(
    type: Type,
    wanted: (event: any) => unknown = () => true,
  ) => new Promise<any>((resolve) => core.events.on(type, (event) => wanted(event) && resolve(event)))
  return {
    ...world,
    world,
    core,
    api,
    chatId,
    chats: api.chats,
    /** Resolves with the next such event. */
    next,
    say: (text: string, allow: ('files' | 'shell')[] = []) => api.chats.run({ chatId, text, allow }),
    /** Does something that starts a turn, and waits for its end. */
    async turn(start: () => Promise<unknown>) {
      const ended = next('chats.ended')
      await start()
      return (await ended).ending
    },
    messages: async () => (await api.chats.messages({ chatId, limit: 1000 })).messages as any[],
    lastRequest: () => world.model.requests.at(-1),
    /** Everything in the last request, as one text. */
    sent: () => JSON.stringify(world.model.requests.at(-1)),
  }
}

export async function testChat({
  window,
  files = {},
  ...options
}: AppOptions & { window?: number; files?: Record<string, string | Uint8Array> } = {}) {
  const world = await testWorld()
  if (window) world.env.PRENTICE_CONTEXT_WINDOW = String(window)
  writeFiles(world.cwd, files)
  return openTestChat(world, options)
}

/** What a strict provider would refuse in the form of a chat-completions request, if anything. */
export function faultIn({ messages, tools }: any): string | undefined {
  if (messages.findLastIndex((message: any) => message.role === 'system') !== 0) return 'one system message, first'
  if (messages[1]?.role !== 'user') return 'a user message must come first'
  if (messages.at(-1).role === 'assistant') return 'the last message is a reply'
  const names = (tools ?? []).map((tool: any) => tool.function.name)
  if (new Set(names).size < names.length) return 'a tool is declared twice'
  let open: string[] = []
  for (const { role, content, tool_calls: calls = [], tool_call_id: answered } of messages) {
    if (role === 'tool' && open.shift() !== answered) return 'a result without its call'
    if (role !== 'tool' && open.length > 0) return 'a call without its result'
    if (!content && calls.length === 0) return `an empty ${role} message`
    if (typeof content === 'string' && !content.isWellFormed()) return 'half a character'
    for (const { function: called } of calls) JSON.parse(called.arguments)
    if (role === 'assistant') open = calls.map(({ id }: any) => id)
  }
  return open.length > 0 ? 'a call without its result' : undefined
}
