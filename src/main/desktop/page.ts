import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, net, protocol } from 'electron'
import { PREVIEW_SCHEME, VIEWER_URL } from '../../shared/previews.ts'

const SCHEME = 'app'
const developmentServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

export const PAGE_URL: string = developmentServer ? `${developmentServer}/` : `${SCHEME}://prentice/`

// Inline styles are for the editor and for maths. Scripts come only from the app, and the page reaches no host.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  `img-src 'self' data: blob: ${VIEWER_URL}file`,
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

export function isOwnPage(url: string): boolean {
  return url.startsWith(PAGE_URL)
}

/** Must run before the app is ready. */
export function registerSchemes(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
    { scheme: PREVIEW_SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true } },
  ])
}

/** Serves the built page from an origin of its own; `file:` would let it read any file. */
export function servePage(): void {
  protocol.handle(SCHEME, ({ url }) => serveBuilt('out/renderer', new URL(url), CONTENT_SECURITY_POLICY))
}

/** Answers with a file from a folder of the app's build. */
export function serveBuilt(folder: string, { pathname }: URL, policy: string): Promise<Response> {
  // Parsing has resolved every `..`, and the path is not decoded, so it stays inside the folder.
  return responseWith(join(app.getAppPath(), folder, pathname === '/' ? 'index.html' : pathname), policy)
}

export async function responseWith(path: string, policy: string): Promise<Response> {
  const response = await net.fetch(pathToFileURL(path).href)
  response.headers.set('content-security-policy', policy)
  return response
}
