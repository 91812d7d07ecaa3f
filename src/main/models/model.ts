import type { ModelRef } from '../../shared/contract/settings.ts'
import type { Backend } from './backend.ts'
import { withoutLateTools } from './late-tools.ts'
import { readReply } from './reply/read.ts'
import { streamReply } from './reply/stream.ts'
import type { Model } from './service.ts'

/** Adds to a backend what every model needs, whatever runs it. */
export function createModel(ref: ModelRef, backend: Backend): Model {
  return {
    ...backend.details,
    ref,
    takesLateTools: backend.takesLateTools,
    async complete(request, { signal, onProgress = () => {} } = {}) {
      const sent = backend.takesLateTools ? request : withoutLateTools(request)
      const stream = streamReply(onProgress, request.tools.length > 0)
      const reply = readReply(await backend.send(sent, { signal, onProgress: stream.write }), request)
      stream.end(reply)
      return reply
    },
  }
}
