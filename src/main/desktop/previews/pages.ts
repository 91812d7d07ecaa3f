import { randomUUID } from 'node:crypto'
import { basename, dirname } from 'node:path'
import type { PreviewFile } from '../../../shared/contract/previews.ts'
import { fail } from '../../../shared/errors.ts'
import { MAX_PATHS, PREVIEW_SCHEME } from '../../../shared/previews.ts'
import { type FindFiles, notFound, serveFile } from './files.ts'

const PAGE_POLICY =
  "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; object-src 'none'; form-action 'self'"

/** A folder whose pages share an origin. */
interface Site {
  host: string
  chatId: string
  folder: string
  /** The version of each file that was asked for, or none if it was missing. */
  loaded: Map<string, string | undefined>
}

export interface Pages {
  /** The address at which a web page sees its own folder, and nothing else. */
  urlOf(page: { chatId: string; path: string }): Promise<string>
  /** Whether a file that the page has loaded has changed since this was last asked. */
  hasChanged(url: string): Promise<boolean>
  serve(url: URL): Promise<Response>
}

export function createPages(find: FindFiles): Pages {
  const sites: Site[] = []
  const siteAt = (url: URL): Site | undefined => sites.find(({ host }) => host === url.host)
  const filesOf = ({ chatId, folder }: Site, paths: string[]): Promise<(PreviewFile | null)[]> =>
    find({ chatId, paths, from: folder, confined: true })

  return {
    async urlOf({ chatId, path }) {
      const [file] = await find({ chatId, paths: [path] })
      if (!file) throw fail('not-found', 'previews.errors.notShown', { path })
      const folder = dirname(file.path)
      let site = sites.find((other) => other.chatId === chatId && other.folder === folder)
      if (!site) sites.push((site = { host: randomUUID(), chatId, folder, loaded: new Map() }))
      site.loaded.clear()
      return `${PREVIEW_SCHEME}://${site.host}/${encodeURIComponent(basename(file.path))}`
    },
    async hasChanged(url) {
      const site = siteAt(new URL(url))
      if (!site) return false
      const loaded = [...site.loaded]
      const files = await filesOf(site, [...site.loaded.keys()])
      const hasChanged = loaded.some(([, version], index) => version !== files[index]?.version)
      if (hasChanged) site.loaded.clear()
      return hasChanged
    },
    async serve(url) {
      const site = siteAt(url)
      if (!site) return notFound()
      const path = `.${decodeURIComponent(url.pathname).replace(/\/$/, '/index.html')}`
      const [file] = await filesOf(site, [path])
      if (site.loaded.size < MAX_PATHS) site.loaded.set(path, file?.version)
      return serveFile(file, PAGE_POLICY)
    },
  }
}
