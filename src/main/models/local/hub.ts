import { z } from 'zod'
import { HUGGING_FACE } from '../../../shared/contract/local-models.ts'
import { addressSchema } from '../../../shared/contract/settings.ts'
import { fail, messageOf } from '../../../shared/errors.ts'
import { certificateFault } from '../../base/certificate-fault.ts'
import type { LocalDeps } from './deps.ts'
import { chooseFile, type HubName, modelFiles, partsOf, tagOf } from './hub-names.ts'
import type { Manifest } from './store.ts'

const TIMEOUT_MS = 30_000
const MAX_PAGES = 20

const commitSchema = z.object({ sha: z.string().regex(/^[0-9a-f]{40}$/) })
const treeSchema = z.array(z.object({ path: z.string(), lfs: z.object({ oid: z.string(), size: z.int() }).nullish() }))

export interface Hub {
  address: string
  fetch: typeof fetch
  signal: AbortSignal
}

export function hubAddress({ env, settings }: LocalDeps): string {
  const address = addressSchema.safeParse(env.HF_ENDPOINT || (settings.get().localModels?.hub ?? HUGGING_FACE))
  if (!address.success) throw fail('invalid', 'localModels.errors.badEndpoint')
  return address.data.replace(/\/+$/, '')
}

export function unreachable({ address }: Hub, error: unknown): Error {
  const detail = messageOf(error instanceof Error && error.cause ? error.cause : error)
  return certificateFault(address, detail) ?? fail('failed', 'localModels.errors.unreachable', { address, detail })
}

/** The hub answers 401 for a repository that does not exist, so as not to give private ones away. */
export function refused({ address }: Hub, repo: string, { status, headers }: Response): Error {
  if (headers.get('x-error-code') === 'GatedRepo') return fail('forbidden', 'localModels.errors.gated', { repo })
  if (status === 401 || status === 404) return fail('not-found', 'localModels.errors.noRepo', { repo, address })
  return fail('failed', 'localModels.errors.unreachable', { address, detail: `HTTP ${status}` })
}

async function ask<Value>(hub: Hub, repo: string, path: string, schema: z.ZodType<Value>): Promise<[Value, Headers]> {
  const signal = AbortSignal.any([hub.signal, AbortSignal.timeout(TIMEOUT_MS)])
  const response = await hub
    .fetch(`${hub.address}/api/models/${repo}${path}`, { signal })
    .catch((error) => Promise.reject(unreachable(hub, error)))
  const reply = schema.safeParse(await response.json().catch(() => undefined))
  if (!response.ok) throw refused(hub, repo, response)
  if (!reply.success) throw fail('failed', 'localModels.errors.notAHub', { address: hub.address })
  return [reply.data, response.headers]
}

/** Asks the hub which files make up a model, with their sizes and hashes, at one commit. */
export async function lookUp(hub: Hub, name: HubName): Promise<Manifest> {
  const { repo } = name
  const [{ sha: revision }] = await ask(hub, repo, `/revision/${name.revision ?? 'main'}`, commitSchema)
  const entries: z.infer<typeof treeSchema> = []
  // Only the query of the next page's address is used, since a mirror may pass on the hub's own.
  let query: string | undefined = '?recursive=true'
  for (let page = 0; query && page < MAX_PAGES; page++) {
    const [listed, headers]: [typeof entries, Headers] = await ask(hub, repo, `/tree/${revision}${query}`, treeSchema)
    entries.push(...listed)
    query = /<[^>?]*(\?[^>]*)>;\s*rel="next"/.exec(headers.get('link') ?? '')?.[1]
  }

  const paths = entries.map(({ path }) => path)
  const candidates = modelFiles(paths)
  if (!candidates.length) throw fail('not-found', 'localModels.errors.noGguf', { repo })
  const first = chooseFile(name, candidates)
  if (!first) {
    const tags = candidates.map((file) => tagOf(file, candidates))
    throw fail('not-found', 'localModels.errors.whichFile', { repo, example: tags[0] ?? '', tags: tags.join(', ') })
  }
  const files = partsOf(first, paths).map((path) => {
    const lfs = entries.find((entry) => entry.path === path)?.lfs
    // The hub masks the hashes of a gated repository.
    if (lfs?.oid.startsWith('*')) throw fail('forbidden', 'localModels.errors.gated', { repo })
    if (!lfs || !/^[0-9a-f]{64}$/.test(lfs.oid)) throw fail('failed', 'localModels.errors.noHash', { file: path })
    return { path, bytes: lfs.size, sha256: lfs.oid }
  })
  return { name: `${repo}:${tagOf(first, candidates)}`, repo, revision, files }
}
