import fs from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { clone, Errors, type HttpClient, resolveRef } from 'isomorphic-git'
import { fail } from '../../shared/errors.ts'
import { createPacer } from '../base/slices.ts'
import { type GitAddress, parseAddress } from './address.ts'
import type { SourcesDeps } from './deps.ts'
import { download, unreachable } from './download.ts'
import { assertUnpacksWithinLimit, byteMeter } from './source-files.ts'

/**
 * Clones one branch into `dir` and returns its last commit. It checks nothing out, since a stranger's paths must be
 * looked at before they are written. Without `depth`, the whole history comes along.
 */
export async function cloneInto(
  deps: SourcesDeps,
  address: string,
  dir: string,
  { depth, signal }: { depth?: number; signal?: AbortSignal } = {},
): Promise<{ commit: string }> {
  const parsed = parseAddress(address)
  const count = byteMeter(parsed.text)
  const http: HttpClient = {
    async request({ url, method, headers, body }) {
      const init = { method, headers, signal, body: body && new Uint8Array(Buffer.concat(await Array.fromAsync(body))) }
      const { response, body: chunks } = await download(deps, url, init, count)
      // The body is read whole, because isomorphic-git's promise never settles if a stream fails half-way.
      const bytes = await buffer(chunks)
      return {
        url,
        statusCode: response.status,
        statusMessage: response.statusText,
        headers: Object.fromEntries(response.headers),
        body: [bytes] as never,
      }
    },
  }
  const pace = createPacer(signal)
  let hasPack = false
  // isomorphic-git writes the pack before it unpacks it, which is the moment to check its unpacked size.
  async function writeFile(file: string, content: Uint8Array | string): Promise<void> {
    if (typeof content !== 'string') await assertUnpacksWithinLimit(parsed.text, file, content, signal)
    await fs.promises.writeFile(file, content)
    hasPack ||= file.endsWith('.pack')
  }
  try {
    const { url, ref, credentials } = parsed
    await clone({
      fs: { promises: { ...fs.promises, writeFile } },
      http,
      dir,
      url,
      ref,
      depth,
      singleBranch: true,
      noCheckout: true,
      noTags: true,
      // Indexing a long history takes seconds. The library does not wait for its earlier reports, so those must not throw.
      onProgress: () => (hasPack ? pace() : undefined),
      onAuth: () => credentials,
    })
    return { commit: await resolveRef({ fs, dir, ref: 'HEAD' }) }
  } catch (error) {
    signal?.throwIfAborted()
    throw explain(error, parsed)
  }
}

function explain(error: unknown, { text: source, ref }: GitAddress): Error {
  if (error instanceof Errors.HttpError && [401, 403, 404].includes(error.data.statusCode)) {
    return fail('not-found', 'skillInstall.noRepository', { source })
  }
  if (error instanceof Errors.SmartHttpError) return fail('invalid', 'skillInstall.notARepository', { source })
  if (error instanceof Errors.NotFoundError) {
    return ref
      ? fail('not-found', 'skillInstall.noBranch', { source, ref })
      : fail('not-found', 'skillInstall.emptyRepository', { source })
  }
  return unreachable(source, error)
}
