import { randomUUID } from 'node:crypto'
import type { ModelRef } from '../../shared/contract/settings.ts'
import type { Backend, RawReply } from './backend.ts'
import { withoutLateTools } from './late-tools.ts'
import { MAX_CALL_ID_LENGTH, type Model, type ModelReply, type ModelRequest, type ToolCall } from './service.ts'

/** Adds to a backend what every model needs, whatever runs it. */
export function createModel(ref: ModelRef, backend: Backend): Model {
  return {
    ...backend.details,
    ref,
    takesLateTools: backend.takesLateTools,
    async complete(request, { signal, onProgress = () => {} } = {}) {
      const sent = backend.takesLateTools ? request : withoutLateTools(request)
      return replyOf(await backend.send(sent, { signal, onProgress }), request)
    },
  }
}

function replyOf(raw: RawReply, request: ModelRequest): ModelReply {
  const { content, reasoning, calls, finish, usage, replay } = raw
  const isCut = finish === 'length'
  const lastCall = calls.at(-1)
  const lostCall = isCut && (raw.cutCall ?? (lastCall && { name: lastCall.name || undefined }))
  return {
    message: {
      role: 'assistant',
      content,
      toolCalls: isCut ? [] : withUniqueIds(calls, request),
      ...(reasoning && { reasoning }),
      ...(replay !== undefined && { replay }),
    },
    finish,
    ...(lostCall && { lostCall }),
    ...(usage && { usage }),
  }
}

/** Gives each call an id that no other call in the request has. */
function withUniqueIds(calls: ToolCall[], { messages }: ModelRequest): ToolCall[] {
  const taken = new Set<string>()
  const isTaken = (id: string): boolean =>
    taken.has(id) || messages.some((message) => message.role === 'tool' && message.toolCallId === id)
  return calls.map((call) => {
    const isUsable = call.id?.trim() && call.id.length <= MAX_CALL_ID_LENGTH && !isTaken(call.id)
    const id = isUsable ? call.id : `call_${randomUUID().replaceAll('-', '')}`
    taken.add(id)
    return { id, name: call.name, arguments: call.arguments.trim() ? call.arguments : '{}' }
  })
}
