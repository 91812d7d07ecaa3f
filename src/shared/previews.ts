export const PREVIEW_SCHEME = 'preview'
/** The session of previewed pages and of the viewer. Without `persist:`, nothing in it outlives the app. */
export const PREVIEW_PARTITION = 'preview'
/** The app's own page for PDF, Office files and diagrams. */
export const VIEWER_URL: string = `${PREVIEW_SCHEME}://viewer/`

export const MAX_PREVIEW_BYTES: number = 50 * 2 ** 20
export const MAX_PATHS = 500
export const MAX_PATH_CHARS = 4096
export const MAX_DIAGRAM_CHARS = 50_000

/** Where the window and the viewer, but no previewed page, can load a chat's file. */
export function fileUrl(chatId: string, { path, version }: { path: string; version: string }): string {
  return `${VIEWER_URL}file?${new URLSearchParams({ chatId, path, version })}`
}

export type DocumentKind = 'pdf' | 'word' | 'slides' | 'workbook'

export interface Showing {
  /** Why the document cannot be shown. */
  problem?: string
  /** Some formulas have no stored result, so their cells show the formula. */
  isUncalculated?: boolean
}

/** What the viewer's page can be asked. */
export interface Viewer {
  /** Replaces the document, and keeps the place in it. */
  show(request: { kind: DocumentKind; url: string; label: string }): Promise<Showing>
  zoom(direction: 'in' | 'out'): Promise<void>
  draw(request: { source: string; dark: boolean }): Promise<{ svg: string } | { problem: string }>
}

/** Calls the viewer in a `<webview>` or a `WebContents`. It has no way to call back. */
export function callViewer<Name extends keyof Viewer>(
  page: { executeJavaScript(code: string): Promise<unknown> },
  name: Name,
  input: Parameters<Viewer[Name]>[0],
): ReturnType<Viewer[Name]> {
  return page.executeJavaScript(`viewer.${name}(${JSON.stringify(input)})`) as ReturnType<Viewer[Name]>
}
