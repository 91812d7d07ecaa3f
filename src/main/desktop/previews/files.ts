import { realpath } from 'node:fs/promises'
import { createClient } from '../../../shared/contract/client.ts'
import type { Api } from '../../../shared/contract/index.ts'
import type { PreviewFile } from '../../../shared/contract/previews.ts'
import { unwrap } from '../../../shared/errors.ts'
import { MAX_PREVIEW_BYTES } from '../../../shared/previews.ts'
import type { CoreCalls } from '../core-contract.ts'
import { responseWith } from '../page.ts'

/** The core alone decides which files may be shown. */
export type FindFiles = Api['previews']['find']

export function fileFinderOf(core: CoreCalls): FindFiles {
  return createClient<Api>(async (...call) => unwrap(await core.call(...call))).previews.find
}

/** It has a policy too: a page could otherwise put it in a frame, and load from there what its own policy forbids. */
export const notFound = (): Response =>
  new Response(null, { status: 404, headers: { 'content-security-policy': "default-src 'none'; sandbox" } })

export async function serveFile(file: PreviewFile | null | undefined, policy: string): Promise<Response> {
  if (!file || file.size > MAX_PREVIEW_BYTES) return notFound()
  const response = await responseWith(file.path, policy)
  // A command may have put a link there since the core looked.
  if ((await realpath(file.path)) === file.path) return response
  await response.body?.cancel()
  return notFound()
}

/** Answers a URL made by `fileUrl`. Whatever the file is, it cannot run from there. */
export async function serveFileUrl(find: FindFiles, { searchParams }: URL): Promise<Response> {
  const [file] = await find({ chatId: searchParams.get('chatId') ?? '', paths: [searchParams.get('path') ?? ''] })
  return serveFile(file, "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox")
}
