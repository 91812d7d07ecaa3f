import { app, protocol, session, type WebContents } from 'electron'
import { PREVIEW_PARTITION, PREVIEW_SCHEME, VIEWER_URL } from '../../../shared/previews.ts'
import { lazy } from '../../base/lazy.ts'
import type { CoreCalls } from '../core-contract.ts'
import { serveBuilt } from '../page.ts'
import { restrictSession } from '../restrictions.ts'
import { createDiagrams, type DrawDiagram } from './diagrams.ts'
import { fileFinderOf, notFound, serveFileUrl } from './files.ts'
import { ISOLATED, isolateContents, isolateSession } from './isolation.ts'
import { createPages, type Pages } from './pages.ts'

const VIEWER_POLICY = [
  "default-src 'self' data: blob:",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "style-src 'self' 'unsafe-inline'",
  "object-src 'none'",
  "frame-src 'none'",
].join('; ')

export interface Previews {
  pages: Pages
  drawDiagram: DrawDiagram
}

/** Must run before there is a window. `onEscape` is for the key, which the window does not hear from a preview. */
export function startPreviews(core: CoreCalls, onEscape: () => void): Previews {
  const find = fileFinderOf(core)
  const pages = createPages(find)
  const draw = createDiagrams()

  function serveIsolated(url: URL): Promise<Response> {
    if (!url.href.startsWith(VIEWER_URL)) return pages.serve(url)
    if (url.pathname === '/file') return serveFileUrl(find, url)
    return serveBuilt('out/viewer', url, VIEWER_POLICY)
  }

  const openSession = lazy(() => {
    const isolated = session.fromPartition(PREVIEW_PARTITION)
    restrictSession(isolated)
    const isolating = isolateSession(isolated)
    isolated.protocol.handle(PREVIEW_SCHEME, async ({ url }) => {
      await isolating
      return serveIsolated(new URL(url)).catch(notFound)
    })
    return isolated
  })

  // The window itself is given only files, for its images.
  protocol.handle(PREVIEW_SCHEME, ({ url }) => serveFileUrl(find, new URL(url)).catch(notFound))

  /** Each preview is isolated, whatever the window asks for. */
  function guardEmbedding(window: WebContents): void {
    window.on('will-attach-webview', (event, preferences, { src }) => {
      if (!src?.startsWith(`${PREVIEW_SCHEME}://`)) return event.preventDefault()
      openSession()
      delete preferences.preload
      Object.assign(preferences, ISOLATED)
    })
    window.on('did-attach-webview', (_, contents) => {
      isolateContents(contents)
      contents.on('before-input-event', (_event, { type, key, isComposing }) => {
        if (type === 'keyDown' && key === 'Escape' && !isComposing) onEscape()
      })
    })
  }
  app.on('browser-window-created', (_, window) => guardEmbedding(window.webContents))

  return {
    pages,
    drawDiagram(request) {
      openSession()
      return draw(request)
    },
  }
}
