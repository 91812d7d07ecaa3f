import type { Ending } from '../../../shared/contract/chats.ts'
import { shortLine } from '../../../shared/shorten.ts'
import { idLine } from '../../../shared/subagent-report.ts'
import type { ToolResult } from '../../base/tool.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import type { Hub } from '../hub.ts'
import { usageOf } from '../usage.ts'

const RECENT_MESSAGES = 30
const EXCERPT_CHARS = { call: 200, result: 400, reply: 2000 }

const WHY: Record<Ending['reason'], string> = {
  done: 'it ended without a report',
  stopped: 'it was stopped',
  'step-limit': 'it used all of its steps',
  length: 'its reply reached the output limit',
  interrupted: 'the app was closed',
  failed: 'it failed',
}

/** What the parent hears of a child's last task: its report, or else why there is none and how far it got. */
export function reportOf({ store }: Hub, chatId: string, ending: Ending): ToolResult {
  const { title, role } = store.chats.get(chatId)
  const work: StoredMessage[] = []
  for (const message of store.messages.backwards(chatId)) {
    if (message.role === 'user') break
    work.push(message)
  }
  work.reverse()

  const replies = work.filter((message) => message.role === 'assistant')
  const last = replies.at(-1)
  const report = last?.toolCalls.length === 0 ? last.content.trim() : ''
  const isFinished = ending.reason === 'done' && report !== ''
  const changed = new Set(
    work.flatMap((one) => (one.role === 'tool' && one.card?.kind === 'file' ? one.card.path : [])),
  )
  const cause = ending.reason === 'failed' ? ` ${ending.failure.text}` : ''
  const steps = work
    .filter((message) => !report || message !== last)
    .slice(-RECENT_MESSAGES)
    .flatMap(linesOf)
  const parts = isFinished
    ? [report]
    : [
        `The subagent did not finish: ${WHY[ending.reason]}.${cause}`,
        changed.size > 0 && `Files that it wrote or edited: ${[...changed].join(', ')}`,
        steps.length > 0 && `Its last steps:\n${steps.join('\n')}`,
        report && `Its reply so far:\n${report}`,
      ]
  return {
    text: [...parts, idLine(chatId)].filter(Boolean).join('\n\n'),
    isError: !isFinished,
    card: {
      kind: 'subagent',
      chatId,
      title,
      agent: role?.name,
      steps: replies.flatMap(({ toolCalls }) => toolCalls).length,
      usage: usageOf(work),
    },
  }
}

/** The report for a call that a crash left open, if it had started a subagent. */
export function reportAfterCrash(hub: Hub, parentId: string, replyId: number, callId: string): ToolResult | undefined {
  const child = hub.store.chats
    .childrenOf(parentId)
    .find(({ parent, deletedAt }) => parent?.replyId === replyId && parent.callId === callId && !deletedAt)
  if (!child) return undefined
  return reportOf(hub, child.id, child.running || !child.ending ? { reason: 'interrupted' } : child.ending)
}

function linesOf(message: StoredMessage): string[] {
  if (message.role === 'tool') {
    return message.instructionsOf
      ? []
      : [`  ${message.toolName} gave: ${shortLine(message.content, EXCERPT_CHARS.result)}`]
  }
  if (message.role !== 'assistant') return []
  const calls = message.toolCalls.map((call) => `- ${call.name} ${shortLine(call.arguments, EXCERPT_CHARS.call)}`)
  return message.content.trim() ? [`- It said: ${shortLine(message.content, EXCERPT_CHARS.reply)}`, ...calls] : calls
}
