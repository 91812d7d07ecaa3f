import { isDeepStrictEqual } from 'node:util'
import { fail, tryOr } from '../../shared/errors.ts'
import { MCP_SERVERS } from '../agents/paths.ts'
import type { ToolCall } from '../models/service.ts'
import type { ChatStore } from '../storage/store.ts'
import { attachmentsOf, type StoredMessage } from '../storage/stored-message.ts'
import type { ToolResult, ToolSpec } from '../base/tool.ts'
import { skillsStartedBy } from './commands/run-command.ts'
import { openConversation } from './context/conversation.ts'
import { localZone } from './context/times.ts'
import { type TranscriptWriter, Transcript, inMemoryWriter } from './context/transcript.ts'
import type { Hub } from './hub.ts'
import type { Rehearsal, RehearsalResult } from './service.ts'
import { argumentsFor } from './turn/answer-call.ts'
import { runTurn } from './turn/loop.ts'
import { unattendedContext } from './turn/tool-context.ts'
import { addUsage, NO_USAGE, usageOf } from './usage.ts'

/** Stands for the chat of a rehearsal that starts from none. No real id can hold a space. */
const NO_CHAT = 'a rehearsal'

type Recorded = { call: ToolCall; result: ToolResult }

/** Runs the chat's own loop on a transcript that is never stored. */
export async function rehearse({ deps, store, scratchDir }: Hub, rehearsal: Rehearsal): Promise<RehearsalResult> {
  const { agent, prompt, from } = rehearsal
  const chat = from && store.chats.get(from.chatId)
  const chatId = chat?.id ?? NO_CHAT
  const added: StoredMessage[] = []
  const { append, amend } = inMemoryWriter()
  const writer: TranscriptWriter = {
    amend,
    append(message) {
      const stored = append(message)
      added.push(stored)
      return stored
    },
  }

  const original = from && store.messages.get(chatId, from.messageId)
  if (original && original.message.role !== 'user') throw fail('invalid', 'conversation.errors.notUsersMessage')
  const { transcript, storedThrough } = transcriptThrough(store, chatId, original?.parentId ?? 0, writer)
  const earlier = recordedIn(transcript.recent).reverse()
  const ahead = original ? recordedIn(repliesTo(store, chatId, original.message)) : []
  const replayed: Recorded[] = []
  const attachments = original?.message.content === prompt ? attachmentsOf(original.message) : []

  const approved = await deps.agents.current(agent.id)
  let probed = NO_USAGE
  const conversation = openConversation({
    deps,
    store,
    chatId,
    transcript,
    storedThrough,
    withoutServers: (await agent.read(MCP_SERVERS)) !== (await approved.read(MCP_SERVERS)),
    folder: rehearsal.cwd ?? chat?.cwd ?? scratchDir(chatId),
    scratchDir: scratchDir(chatId),
    recentSkills: chat?.recentSkills ?? [],
    calibration: chat?.calibration,
    signal: rehearsal.signal ?? new AbortController().signal,
    addToTotals: (usage) => void (probed = addUsage(probed, usage)),
    agent: async () => agent,
    model: () => rehearsal.model ?? chat?.model,
    effort: () => chat?.effort,
  })
  const skillState = await skillsStartedBy(conversation, prompt)
  transcript.append({ role: 'user', content: prompt, attachments, skillState, zone: localZone() })
  const selectedByCalls: string[] = []
  const end = await runTurn(conversation, {
    onProgress: rehearsal.onProgress,
    onCall: (call) => rehearsal.onProgress?.({ type: 'tool', call }),
    onSelect: (skill) => selectedByCalls.push(skill),
    async runTool(tool, args, frame) {
      if (tool === frame.catalog.finder) return tool.run(args, unattendedContext(conversation, frame))
      const matches = ({ call }: Recorded) => call.name === tool.name && hasArguments(tool, call, args)
      // A call that the turn made twice, before and after an edit say, gets its results in that order.
      const next = ahead.find((recorded) => matches(recorded) && !replayed.includes(recorded))
      if (next) replayed.push(next)
      return (next ?? replayed.findLast(matches) ?? earlier.find(matches))?.result
    },
  })

  const replies = added.filter((message) => message.role === 'assistant')
  const selected = added.flatMap((message) => {
    if (message.role === 'user') return message.skillState?.at(-1)?.name ?? []
    return message.role === 'tool' && message.card?.kind === 'skill' ? message.card.name : []
  })
  return {
    text: replies
      .map(({ content }) => content)
      .filter(Boolean)
      .join('\n\n'),
    skills: [...new Set([...selected, ...selectedByCalls])],
    calls: replies.flatMap(({ toolCalls }) => toolCalls),
    wouldCall: end.reason === 'would-call' ? end.call : undefined,
    usage: usageOf(added, probed),
  }
}

/** The context with this message as the last, on whichever branch it is. */
function transcriptThrough(
  store: ChatStore,
  chatId: string,
  lastId: number,
  writer: TranscriptWriter,
): { transcript: Transcript; storedThrough: number } {
  const hidden: StoredMessage[] = []
  let fork = store.messages.find(chatId, lastId)
  for (; fork && !fork.inView; fork = store.messages.find(chatId, fork.parentId)) hidden.push(fork.message)
  const storedThrough = fork?.message.id ?? 0
  const transcript = new Transcript(store.contexts.load(chatId, storedThrough), writer)
  for (const message of hidden.reverse()) transcript.accept(message)
  // A trial shows what one version does, so it must not inherit the prompt that another version wrote.
  transcript.recent = transcript.recent.map((message) => ({ ...message, prefix: undefined }))
  return { transcript, storedThrough }
}

function repliesTo(store: ChatStore, chatId: string, request: StoredMessage): StoredMessage[] {
  const replies: StoredMessage[] = []
  let next = store.messages.successor(chatId, request.id)
  for (; next && next.role !== 'user'; next = store.messages.successor(chatId, next.id)) replies.push(next)
  return replies
}

function recordedIn(messages: StoredMessage[]): Recorded[] {
  let calls: ToolCall[] = []
  return messages.flatMap((message) => {
    if (message.role === 'assistant') calls = message.toolCalls
    if (message.role !== 'tool') return []
    const call = calls.find(({ id }) => id === message.toolCallId)
    return call ? [{ call, result: { text: message.content, isError: message.isError, path: message.path } }] : []
  })
}

function hasArguments(tool: ToolSpec, call: ToolCall, args: unknown): boolean {
  return tryOr(() => isDeepStrictEqual(argumentsFor(tool, call), args), false)
}
