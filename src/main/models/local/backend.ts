import { statSync } from 'node:fs'
import { basename } from 'node:path'
import { USUAL_OUTPUT_LIMIT } from '../../../shared/contract/settings.ts'
import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { Backend } from '../backend.ts'
import { ContextOverflow, type ModelRequest } from '../service.ts'
import { chosenWindow } from '../chosen-window.ts'
import type { LocalDeps } from './deps.ts'
import type { Answer, EngineEvent, EngineOptions } from './engine/protocol.ts'
import type { Engines } from './engines.ts'
import { numberFrom } from './options.ts'
import { pathOfModel } from './store.ts'

/** Opens models that the built-in engine runs. */
export function createLocalBackends(deps: LocalDeps, engines: Engines): (name: string) => Promise<Backend> {
  /** From the file's header at first, and then as the model was really loaded. */
  const windows = new Map<string, number>()

  /** The engine's own limit is lower than the usual one, and holds unless the user has set another. */
  function withOutputLimit(request: ModelRequest): ModelRequest {
    const { maxOutputTokens } = deps.settings.get()
    return request.chatKey && maxOutputTokens !== USUAL_OUTPUT_LIMIT ? { maxOutputTokens, ...request } : request
  }

  return async (name) => {
    const path = pathOfModel(deps, name)
    const settings = deps.settings.get().localModels
    const chosen = chosenWindow(deps.env, settings?.contextWindows, name)
    const options: EngineOptions = {
      path,
      modified: statSync(path).mtimeMs,
      contextWindow: chosen?.contextWindow,
      useGpu: settings?.useGpu ?? true,
      threads: numberFrom(deps.env, 'PRENTICE_LOCAL_THREADS'),
      temperature: numberFrom(deps.env, 'PRENTICE_LOCAL_TEMPERATURE'),
    }
    const key = JSON.stringify(options)
    const contextWindow = windows.get(key) ?? valueOf(await engines.call(options, (remote) => remote.contextWindow()))
    windows.set(key, contextWindow)

    function valueOf<Value>(answer: Answer<Value>): Value {
      if ('value' in answer) return answer.value
      const { refusal } = answer
      const model = basename(path)
      if (refusal.reason !== 'overflow')
        throw fail('failed', `localModels.refusals.${refusal.reason}`, { ...refusal, model })
      const { requestTokens, contextWindow: window } = refusal
      windows.set(key, window)
      const { text } = phrase('models.overflow', { model, detail: `${requestTokens} / ${window}` })
      throw new ContextOverflow(text, { requestTokens, contextWindow: window })
    }

    return {
      details: {
        contextWindow,
        windowSource: chosen?.contextWindow === contextWindow ? chosen.windowSource : 'engine',
        seesImages: false,
      },
      takesLateTools: true,
      async send(request, { signal, onProgress }) {
        await engines.makeRoomFor(options)
        signal?.throwIfAborted()
        onProgress({ type: 'request', body: { model: name, ...request } })

        function onEvent(event: EngineEvent): void {
          if (signal?.aborted) return
          if (event.type !== 'progress') return onProgress(event)
          deps.events.emit('localModels.progress', { stage: event.stage, done: event.done, chatId: request.chatKey })
        }
        // The caller is let go at once. The engine follows at its next token, or its next slice of the prompt.
        const stopped = Promise.withResolvers<never>()
        const answer = engines.call(
          options,
          (remote, id) => {
            function stop(): void {
              stopped.reject(signal?.reason)
              void remote.abort(id).catch(() => {})
            }
            signal?.addEventListener('abort', stop)
            return remote
              .complete(id, withOutputLimit(request))
              .finally(() => signal?.removeEventListener('abort', stop))
          },
          onEvent,
        )
        const { contextWindow: loadedWindow, ...reply } = valueOf(await Promise.race([answer, stopped.promise]))
        windows.set(key, loadedWindow)
        return reply
      },
    }
  }
}
