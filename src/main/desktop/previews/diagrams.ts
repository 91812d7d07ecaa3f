import { WebContentsView } from 'electron'
import { fail } from '../../../shared/errors.ts'
import { callViewer, VIEWER_URL } from '../../../shared/previews.ts'
import { ISOLATED, isolateContents } from './isolation.ts'

const TIMEOUT_MS = 20_000
const IDLE_MS = 20_000

export type DrawDiagram = (request: { source: string; dark: boolean }) => Promise<string>

/** Mermaid needs a page and can take seconds, so it gets a hidden one in a process of its own, while it is in use. */
export function createDiagrams(): DrawDiagram {
  let open: { view: WebContentsView; loading: Promise<void> } | undefined
  let queue: Promise<unknown> = Promise.resolve()
  let timer: NodeJS.Timeout | undefined

  function start(): NonNullable<typeof open> {
    const view = new WebContentsView({ webPreferences: { ...ISOLATED, backgroundThrottling: false } })
    view.setBounds({ x: 0, y: 0, width: 800, height: 600 })
    isolateContents(view.webContents)
    return { view, loading: view.webContents.loadURL(VIEWER_URL) }
  }

  function closeAfter(milliseconds: number): Promise<void> {
    clearTimeout(timer)
    return new Promise((resolve) => {
      timer = setTimeout(() => {
        open?.view.webContents.close()
        open = undefined
        resolve()
      }, milliseconds)
    })
  }

  const draw: DrawDiagram = async (request) => {
    const { view, loading } = (open ??= start())
    const drawing = loading.then(() => callViewer(view.webContents, 'draw', request))
    const drawn = await Promise.race([drawing, closeAfter(TIMEOUT_MS)])
    if (!drawn) throw fail('failed', 'previews.errors.slowDiagram')
    void closeAfter(IDLE_MS)
    if ('problem' in drawn) throw fail('invalid', 'previews.errors.badDiagram', { cause: drawn.problem })
    return drawn.svg
  }

  return (request) => {
    const drawing = queue.then(() => draw(request))
    queue = drawing.catch(() => undefined)
    return drawing
  }
}
