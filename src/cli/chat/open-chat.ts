import type { Chat } from '../../shared/contract/chats.ts'
import { TOOL_GROUPS, type ToolGroup } from '../../shared/contract/tools.ts'
import { parseEffort } from '../../shared/effort.ts'
import { fail } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'

export interface ChatOptions {
  session?: string
  allow?: string
  effort?: string
}

export function allowedBy({ allow = '' }: ChatOptions): ToolGroup[] {
  return (allow.toLowerCase().match(/[^,\s]+/g) ?? []).map((group) => {
    const known = TOOL_GROUPS.find((name) => name === group)
    if (!known) throw fail('invalid', 'conversation.cli.unknownGroup', { group, groups: TOOL_GROUPS.join(', ') })
    return known
  })
}

/** Starts a chat or continues one. That keeps its own folder and agent, unless the options name others. */
export async function openChat({ app, terminal, options, agentId, cwd }: Invocation<ChatOptions>): Promise<Chat> {
  const { chats } = app.api
  const effort = options.effort === undefined ? undefined : parseEffort(options.effort)
  let chat = await chats.create({ id: options.session, agentId, cwd })
  if (options.cwd && chat.cwd !== cwd) chat = await chats.update({ chatId: chat.id, cwd })
  if (options.agent && chat.agentId !== agentId) chat = await chats.update({ chatId: chat.id, agentId })
  if (effort !== undefined) chat = await chats.update({ chatId: chat.id, effort })
  terminal.setAgent(chat.agentId)
  if (chat.cwd !== cwd)
    terminal.notice(terminal.t('conversation.cli.otherFolder', { folder: chat.cwd ?? chat.scratchDir }))
  return chat
}

/** Keeps a chat that was opened only for `/help`, or for nothing, out of the list. */
export async function discardIfUnused({ app, options }: Invocation<ChatOptions>, chatId: string): Promise<boolean> {
  const isUnused = !options.session && !(await app.api.chats.get({ chatId })).title
  if (isUnused) await app.api.chats.delete({ chatId })
  return isUnused
}
