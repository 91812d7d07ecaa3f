import { randomUUID } from 'node:crypto'
import { basename, dirname } from 'node:path'
import type { PageStatus } from '../../../shared/contract/desktop.ts'
import type { PreviewFile } from '../../../shared/contract/previews.ts'
import { fail } from '../../../shared/errors.ts'
import { MAX_PATHS, PREVIEW_SCHEME } from '../../../shared/previews.ts'
import { type FindFiles, notFound, serveFile } from './files.ts'
import { hasScripts, withoutLookups } from './markup.ts'

const SCRIPTS_POLICY =
  "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; object-src 'none'; form-action 'self'"
const NO_SCRIPTS_POLICY = `${SCRIPTS_POLICY}; script-src 'none'; frame-src 'self'`

/** A folder whose pages share an origin. It has one with scripts and one without, and neither can reach the other. */
interface Site {
  host: string
  chatId: string
  folder: string
  runsScripts: boolean
  /** The pages that were shown without their scripts. */
  heldBack: Set<string>
  /** The version of each file that was asked for, or none if it was missing. */
  loaded: Map<string, string | undefined>
}

export interface Pages {
  /** The address at which a web page sees its own folder, and nothing else. */
  urlOf(page: { chatId: string; path: string; runsScripts: boolean }): Promise<string>
  statusOf(url: string): Promise<PageStatus>
  serve(url: URL): Promise<Response>
}

export function createPages(find: FindFiles): Pages {
  const sites: Site[] = []
  const siteAt = (url: URL): Site | undefined => sites.find(({ host }) => host === url.host)
  const filesOf = ({ chatId, folder }: Site, paths: string[]): Promise<(PreviewFile | null)[]> =>
    find({ chatId, paths, from: folder, confined: true })

  return {
    async urlOf({ chatId, path, runsScripts }) {
      const [file] = await find({ chatId, paths: [path] })
      if (!file) throw fail('not-found', 'previews.errors.notShown', { path })
      const folder = dirname(file.path)
      let site = sites.find(
        (other) => other.chatId === chatId && other.folder === folder && other.runsScripts === runsScripts,
      )
      if (!site)
        sites.push((site = { host: randomUUID(), chatId, folder, runsScripts, heldBack: new Set(), loaded: new Map() }))
      site.heldBack.clear()
      site.loaded.clear()
      return `${PREVIEW_SCHEME}://${site.host}/${encodeURIComponent(basename(file.path))}`
    },
    async statusOf(url) {
      const site = siteAt(new URL(url))
      if (!site) return { hasChanged: false, hasHeldScripts: false }
      const loaded = [...site.loaded]
      const files = await filesOf(site, [...site.loaded.keys()])
      const hasChanged = loaded.some(([, version], index) => version !== files[index]?.version)
      if (hasChanged) site.loaded.clear()
      return { hasChanged, hasHeldScripts: site.heldBack.size > 0 }
    },
    async serve(url) {
      const site = siteAt(url)
      if (!site) return notFound()
      const path = `.${decodeURIComponent(url.pathname).replace(/\/$/, '/index.html')}`
      const [file] = await filesOf(site, [path])
      if (site.loaded.size < MAX_PATHS) site.loaded.set(path, file?.version)
      if (site.runsScripts) return serveFile(file, SCRIPTS_POLICY)
      return withoutScripts(await serveFile(file, NO_SCRIPTS_POLICY), site, path)
    },
  }
}

/** With scripts off, the only documents are HTML that has been through `withoutLookups`. */
async function withoutScripts(response: Response, { heldBack }: Site, path: string): Promise<Response> {
  if (!response.ok) return response
  if (!/\.html?$/i.test(path)) {
    // It still loads as an image, a font or a stylesheet. As a document, such as SVG in a frame, it is a refused download.
    response.headers.set('content-disposition', 'attachment')
    return response
  }
  const { decode } = await import('../../text/decode.ts')
  const html = decode(await response.bytes())?.text
  if (html === undefined) return notFound()
  if (hasScripts(html)) heldBack.add(path)
  else heldBack.delete(path)
  // The encoding is stated, so that the browser reads the same text as was checked.
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': NO_SCRIPTS_POLICY,
    'x-dns-prefetch-control': 'off',
  }
  return new Response(withoutLookups(html), { headers })
}
