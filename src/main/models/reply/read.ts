import { randomUUID } from 'node:crypto'
import type { RawReply } from '../backend.ts'
import { allTools } from '../late-tools.ts'
import { MAX_CALL_ID_LENGTH, type ModelReply, type ModelRequest, type ToolCall } from '../service.ts'
import { realToolNames } from '../tool-names.ts'
import { findTextCalls, type TextCalls } from './text-calls.ts'
import { ThinkingSplitter } from './thinking.ts'

/** What a model meant by a reply: its reasoning, its answer and its calls, wherever it wrote them. */
export function readReply(raw: RawReply, request: ModelRequest): ModelReply {
  const { finish, usage, replay } = raw
  const isCut = finish === 'length'
  const splitter = new ThinkingSplitter(undefined, request.isContinuation)
  splitter.ownReasoning = raw.reasoning
  splitter.write(raw.content)
  splitter.end(isCut)
  const inTags = splitter.reasoning.trim()
  // Some servers give the reasoning apart and leave it in the text too.
  const reasoning = raw.reasoning.includes(inTags)
    ? raw.reasoning
    : [raw.reasoning, inTags].filter(Boolean).join('\n\n')

  const isSilent = !splitter.text.trim() && !raw.calls.length && !isCut
  const written = isSilent ? callsEnding(reasoning, request) : findTextCalls(splitter.text, request, isCut)
  // Some servers also leave in the text the calls that they took from it.
  const calls = [...raw.calls, ...written.calls.filter(({ name }) => !raw.calls.some((call) => call.name === name))]
  const lastCall = calls.at(-1)
  const lostCall = isCut && (raw.cutCall ?? written.lostCall ?? (lastCall && { name: lastCall.name || undefined }))
  return {
    message: {
      role: 'assistant',
      content: written.content,
      toolCalls: isCut ? [] : finalCalls(calls, request),
      ...(reasoning && { reasoning }),
      ...(replay !== undefined && { replay }),
    },
    finish,
    ...(lostCall && { lostCall }),
    ...(written.malformedCall && !calls.length && { malformedCall: written.malformedCall }),
    ...(usage && { usage }),
  }
}

/** A model may forget to close its reasoning before it calls. A call that it only pondered does not end the reply. */
function callsEnding(reasoning: string, request: ModelRequest): TextCalls {
  return { ...findTextCalls(reasoning, request, false), content: '' }
}

/** Gives each call its tool's real name, and an id that no other call in the request has. */
function finalCalls(calls: ToolCall[], request: ModelRequest): ToolCall[] {
  if (!calls.length) return calls
  const names = realToolNames(allTools(request))
  const taken = new Set(request.messages.map((message) => message.role === 'tool' && message.toolCallId))
  return calls.map((call) => {
    const isUsable = call.id?.trim() && call.id.length <= MAX_CALL_ID_LENGTH && !taken.has(call.id)
    const id = isUsable ? call.id : `call_${randomUUID().replaceAll('-', '')}`
    taken.add(id)
    return { id, name: names.get(call.name) ?? call.name, arguments: call.arguments.trim() ? call.arguments : '{}' }
  })
}
