import { EventEmitter, once } from 'node:events'
import type { ToolContext } from '../../base/tool.ts'
import type { Permissions } from '../permissions/permissions.ts'

/** Long enough for a model to make its next call, and shorter than most programs wait for a connection. */
const WAIT_FOR_CALL_MS = 25_000

/** A question can be put only during a tool call, so a job's is put during its chat's next call of the shell. */
export interface JobQuestions {
  /** Like the permissions' own, for a job whose call may have ended. */
  require: Permissions['require']
  /** Puts the questions of the chat's jobs while the work runs, and waits for their answers. */
  during<Value>(context: ToolContext, work: () => Promise<Value>): Promise<Value>
}

export function createJobQuestions(permissions: Permissions): JobQuestions {
  const calls = new Map<ToolContext, Promise<unknown>[]>()
  const started = new EventEmitter().setMaxListeners(0)
  const callOf = (chatId: string): ToolContext | undefined => [...calls.keys()].find((call) => call.chatId === chatId)

  return {
    async require(request, job) {
      if (await permissions.isGranted(request, job)) return
      if (!callOf(job.chatId)) {
        const signal = AbortSignal.any([job.signal, AbortSignal.timeout(WAIT_FOR_CALL_MS)])
        await once(started, `call ${job.chatId}`, { signal }).catch(() => {})
      }
      const call = callOf(job.chatId)
      if (!call) {
        throw new Error('The user can be asked only while bash or job_output runs. Make the job try again then.')
      }
      const asked = permissions.require(request, call)
      calls.get(call)?.push(asked)
      return asked
    },
    async during(context, work) {
      const asked: Promise<unknown>[] = []
      calls.set(context, asked)
      started.emit(`call ${context.chatId}`)
      try {
        return await work()
      } finally {
        while (asked.length > 0) await Promise.allSettled(asked.splice(0))
        calls.delete(context)
      }
    },
  }
}
