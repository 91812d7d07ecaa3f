import type { ModelRef } from '../../shared/contract/settings.ts'
import { isolated } from '../base/events.ts'
import type { Log } from '../base/log.ts'
import type { Backend } from './backend.ts'
import { withoutLateTools } from './late-tools.ts'
import { sendDespiteRefusals } from './refusals/send.ts'
import { readReply } from './reply/read.ts'
import { streamReply } from './reply/stream.ts'
import { type Model, modelKey } from './service.ts'

/** Adds to a backend what every model needs, whatever runs it. */
export function createModel(ref: ModelRef, backend: Backend, log: Log): Model {
  return {
    ...backend.details,
    ref,
    takesLateTools: backend.takesLateTools,
    async complete(request, { signal, onProgress = () => {}, onProbe } = {}) {
      const sent = backend.takesLateTools ? request : withoutLateTools(request)
      // A listener's fault must not pass for the provider's, which would be asked, and paid, again.
      const listener = isolated(onProgress, (error) => log.error('A progress listener failed', error))
      const stream = streamReply(listener, request.tools.length > 0, request.isContinuation)
      const options = { signal, onProgress: stream.write, onProbe }
      const { leftOut, ...raw } = await sendDespiteRefusals(backend, modelKey(ref), sent, options)
      const reply = readReply(raw, request)
      stream.end(reply)
      return leftOut ? { ...reply, leftOut } : reply
    },
  }
}
