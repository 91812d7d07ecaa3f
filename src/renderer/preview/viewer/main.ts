// A page of its own, apart from the window: it parses files that nobody has checked, and may be slow about it.
import type { DocumentKind, Viewer } from '../../../shared/previews.ts'
import type { Show, Shown } from './shown.ts'
import './viewer.css'

const FORMATS: Record<DocumentKind, () => Promise<Show>> = {
  pdf: async () => (await import('./pdf.ts')).showPdf,
  word: async () => (await import('./office.ts')).showWord,
  slides: async () => (await import('./office.ts')).showSlides,
  workbook: async () => (await import('./office.ts')).showWorkbook,
}

let current: { shown: Shown; container: HTMLElement } | undefined
let latest = 0

const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

const viewer: Viewer = {
  async show({ kind, url, label }) {
    const number = ++latest
    // The old version stays in view until the new one is drawn.
    const container = document.body.appendChild(document.createElement('div'))
    Object.assign(container, { role: 'main', ariaLabel: label, tabIndex: -1 })
    container.dataset.kind = kind
    container.style.opacity = '0'
    try {
      const [show, response] = await Promise.all([FORMATS[kind](), fetch(url)])
      const next = { container, shown: await show(container, await response.arrayBuffer(), current?.shown.place()) }
      const stale = number === latest ? current : next
      if (number === latest) current = next
      stale?.shown.destroy()
      stale?.container.remove()
      container.style.opacity = ''
      if (document.hasFocus()) takeKeys()
      return { isUncalculated: next.shown.isUncalculated }
    } catch (error) {
      container.remove()
      return { problem: reasonOf(error) }
    }
  },
  zoom: async (direction) => current?.shown.zoom(direction),
  async draw(request) {
    try {
      return { svg: await (await import('./diagram.ts')).drawDiagram(request) }
    } catch (error) {
      return { problem: reasonOf(error) }
    }
  },
}

/** The arrow keys move through the document as soon as the pane has the focus. */
function takeKeys(): void {
  if (document.activeElement !== document.body) return
  const container = current?.container
  ;(container?.querySelector<HTMLElement>('[tabindex="0"]') ?? container)?.focus()
}

window.addEventListener('focus', takeKeys)
Object.assign(window, { viewer })
