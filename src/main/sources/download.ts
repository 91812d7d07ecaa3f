import { fail, messageOf, PrenticeError } from '../../shared/errors.ts'
import { certificateFault } from '../base/certificate-fault.ts'
import type { SourcesDeps } from './deps.ts'

const IDLE_MS = 60_000

export interface Download {
  response: Response
  body: AsyncIterableIterator<Uint8Array>
}

/** A request that gives up when the server falls silent. `count` is called for every chunk, and may throw. */
export async function download(
  deps: SourcesDeps,
  url: string,
  init: RequestInit,
  count: (bytes: number) => void,
): Promise<Download> {
  const abort = new AbortController()
  const idle = setTimeout(() => abort.abort(new Error(`no answer for ${IDLE_MS / 1000} seconds`)), IDLE_MS).unref()
  const signal = init.signal ? AbortSignal.any([init.signal, abort.signal]) : abort.signal
  const response = await deps.fetch(url, { ...init, signal })
  async function* body(): AsyncIterableIterator<Uint8Array> {
    for await (const chunk of response.body ?? []) {
      idle.refresh()
      count(chunk.length)
      yield chunk
    }
    clearTimeout(idle)
  }
  return { response, body: body() }
}

export function unreachable(source: string, error: unknown): PrenticeError {
  if (error instanceof PrenticeError) return error
  // `fetch` hides the reason, such as a refused connection, behind "fetch failed".
  const cause = (error instanceof Error && error.cause instanceof Error && error.cause.message) || messageOf(error)
  return certificateFault(source, cause) ?? fail('failed', 'skillInstall.unreachable', { source, cause })
}
