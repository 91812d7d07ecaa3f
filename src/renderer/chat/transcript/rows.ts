import { isContinueNote } from '../../../shared/contract/messages.ts'
import type { Message, Note, Reply, SummaryPoint, ToolMessage, UserMessage } from '../../../shared/contract/chats.ts'

export type ToolCall = Reply['toolCalls'][number]

/** One item of the virtual list. */
export type Row = { key: string } & (
  | { kind: 'user'; message: UserMessage }
  /** Without a message, the reply that is being written. `earlier` has the cut-off replies that it continues. */
  | { kind: 'reply'; message?: Reply; earlier?: Reply[] }
  | { kind: 'call'; call: ToolCall; message?: ToolMessage }
  /** Closes an answer. `fork` is where the answer parts from its alternatives, and `parts` are its last text. */
  | { kind: 'actions'; reply: Reply; replyIds: number[]; parts: Reply[]; fork?: Message }
  | { kind: 'note'; message: Note }
  | { kind: 'summary'; message: SummaryPoint }
)

/** `open`: the last answer may go on, so it gets no actions yet. `streaming` adds the row of the coming reply. */
export function rowsOf(messages: readonly Message[], state: { open: boolean; streaming: boolean }): Row[] {
  const rows: Row[] = []
  let calls = new Map<string, Row & { kind: 'call' }>()
  let answer: { reply: Reply; replyIds: number[]; end: number } | undefined
  let fork: Message | undefined
  // Named after what it follows, so that a reply keeps its elements when it is stored.
  let replyKey = 'reply'
  let lastText: (Row & { kind: 'reply' }) | undefined
  let isContinued = false

  function addReply(message?: Reply): void {
    const cut = isContinued && lastText?.message?.incomplete ? lastText : undefined
    if (cut) rows.splice(rows.lastIndexOf(cut), 1)
    lastText = { key: cut?.key ?? replyKey, kind: 'reply', message, earlier: cut && partsOf(cut) }
    rows.push(lastText)
  }

  function closeAnswer(): void {
    if (answer) {
      const { reply, replyIds, end } = answer
      rows.splice(end, 0, {
        key: `actions ${reply.id}`,
        kind: 'actions',
        reply,
        replyIds,
        parts: partsOf(lastText),
        fork,
      })
    }
    answer = fork = lastText = undefined
  }

  for (const message of messages) {
    const key = String(message.id)
    if (message.role === 'user') {
      closeAnswer()
      rows.push({ key, kind: 'user', message })
    } else if (message.role === 'assistant') {
      if (message.content.trim() || message.reasoning) addReply(message)
      calls = new Map(message.toolCalls.map((call) => [call.id, { key: `${key} ${call.id}`, kind: 'call', call }]))
      rows.push(...calls.values())
      answer = { reply: message, replyIds: [...(answer?.replyIds ?? []), message.id], end: rows.length }
    } else if (message.role === 'tool') {
      const row = calls.get(message.toolCallId)
      const call = { id: message.toolCallId, name: message.toolName, arguments: '' }
      // Its call may be on a page that is not loaded.
      if (row) row.message = message
      else rows.push({ key, kind: 'call', call, message })
    } else if (message.kind === 'summary') {
      rows.push({ key, kind: 'summary', message })
    } else if (isContinueNote(message)) {
      isContinued = true
    } else if (!message.proposalId || message.card) {
      // What became of a proposal is written for the model. People see it on the proposal's card.
      rows.push({ key, kind: 'note', message })
    }
    if (message.role !== 'system') isContinued = false
    if (message.role !== 'user' && message.branches) fork = message
    replyKey = `reply after ${key}`
  }

  if (!state.open || (answer?.reply.toolCalls.length === 0 && !isContinued)) closeAnswer()
  if (state.streaming) addReply()
  return rows
}

function partsOf(row: (Row & { kind: 'reply' }) | undefined): Reply[] {
  return row?.message ? [...(row.earlier ?? []), row.message] : []
}

export function proposalIn(row: Row | undefined): string | undefined {
  const card = row?.kind === 'call' || row?.kind === 'note' ? row.message?.card : undefined
  return card?.kind === 'proposal' ? card.proposalId : undefined
}

/** 0 for a row that shows no stored message. */
export function messageIdOf(row: Row): number {
  return row.kind === 'actions' ? 0 : (row.message?.id ?? 0)
}

/** The row that shows a message, or else the first one after it. */
export function rowIndexOf(rows: readonly Row[], messageId: number): number {
  const ids = rows.map(messageIdOf)
  return ids.includes(messageId) ? ids.indexOf(messageId) : ids.findIndex((id) => id > messageId)
}
