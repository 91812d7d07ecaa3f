import type { ModelDetails } from '../../shared/contract/models.ts'
import { fail, PrenticeError } from '../../shared/errors.ts'
import type { Model, ModelRequest } from './service.ts'

const TRIAL_TIMEOUT_MS = 120_000

// It offers a tool, since a model that refuses tools can select no skill.
const TRIAL: ModelRequest = {
  system: 'This is a connection test.',
  messages: [{ role: 'user', content: 'Reply with OK.' }],
  tools: [{ name: 'ping', description: 'Does nothing.', parameters: {} }],
  maxOutputTokens: 64,
}

export function detailsOf({ contextWindow, windowSource, seesImages, warning }: Model): ModelDetails {
  return { contextWindow, windowSource, seesImages, warning }
}

/** One short request. Someone is waiting for the verdict, so the first failure is final. */
export async function tryModel(model: Model): Promise<ModelDetails> {
  const giveUp = new AbortController()
  const seconds = TRIAL_TIMEOUT_MS / 1000
  const timer = setTimeout(
    () => giveUp.abort(fail('failed', 'models.stalled', { provider: model.ref.model, seconds })),
    TRIAL_TIMEOUT_MS,
  )
  try {
    await model.complete(TRIAL, {
      signal: giveUp.signal,
      onProgress(progress) {
        // A search for a refused field waits for nothing, and may end well.
        if (progress.type === 'retry' && progress.cause.key !== 'models.findingRefused')
          giveUp.abort(new PrenticeError({ kind: 'failed', ...progress.cause }))
      },
    })
    return detailsOf(model)
  } finally {
    clearTimeout(timer)
  }
}
