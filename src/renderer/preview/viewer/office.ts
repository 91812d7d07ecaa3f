import { chartEx } from '@silurus/ooxml/chart-ex'
import { math } from '@silurus/ooxml/math'
import { tiff } from '@silurus/ooxml/tiff'
import { withFormulasAsText } from './formulas.ts'
import type { Place, Show, Shown } from './shown.ts'

const COMMON = { chartEx, math, tiff, enableHyperlinks: false, comments: true }
const PAGES = { ...COMMON, enableTextSelection: true, gap: 12 }

interface Zoomable {
  getScale(): number
  setScale(scale: number): void
  zoomIn(): void
  zoomOut(): void
  destroy(): void
}

export const showWord: Show = async (container, bytes, place) => {
  const { DocxScrollViewer } = await import('@silurus/ooxml/docx')
  const viewer = new DocxScrollViewer(container, { ...PAGES, showTrackedChanges: true })
  await load(viewer, bytes)
  return scrolled(viewer, container, place)
}

export const showSlides: Show = async (container, bytes, place) => {
  const { PptxScrollViewer } = await import('@silurus/ooxml/pptx')
  const viewer = new PptxScrollViewer(container, { ...PAGES, hiddenSlideMode: 'dim' })
  await load(viewer, bytes)
  return scrolled(viewer, container, place)
}

export const showWorkbook: Show = async (container, bytes, place) => {
  const { XlsxViewer, XlsxWorkbook } = await import('@silurus/ooxml/xlsx')
  const rewritten = withFormulasAsText(new Uint8Array(bytes))
  const workbook = await XlsxWorkbook.load(rewritten?.buffer ?? bytes, COMMON)
  const viewer = XlsxViewer.fromWorkbook(container, workbook, {
    ...COMMON,
    showZoomSlider: false,
    hiddenSheetMode: 'dim',
  })
  const firstVisible = Math.max(
    0,
    workbook.sheetNames.findIndex((_, index) => !workbook.isHidden(index)),
  )
  await viewer.goToSheet(Math.min(place?.sheet ?? firstVisible, workbook.sheetCount - 1))
  const shown = zoomed(viewer, place, () => {
    const { x, y } = viewer.getViewportOffset()
    return { sheet: viewer.sheetIndex, left: x, top: y }
  })
  if (place) await viewer.setViewportOffset({ x: place.left, y: place.top })
  return {
    ...shown,
    isUncalculated: Boolean(rewritten),
    destroy() {
      viewer.destroy()
      workbook.destroy()
    },
  }
}

/** A viewer that fails to load still holds its worker. */
async function load(viewer: Zoomable & { load(bytes: ArrayBuffer): Promise<void> }, bytes: ArrayBuffer): Promise<void> {
  await viewer.load(bytes).catch((error: unknown) => {
    viewer.destroy()
    throw error
  })
}

function scrolled(viewer: Zoomable, container: HTMLElement, place: Place | undefined): Shown {
  const scroller = [...container.querySelectorAll('div')].find((div) => getComputedStyle(div).overflowY === 'auto')
  const shown = zoomed(viewer, place, () => ({ top: scroller?.scrollTop ?? 0, left: scroller?.scrollLeft ?? 0 }))
  scroller?.setAttribute('tabindex', '0')
  scroller?.scrollTo({ top: place?.top, left: place?.left })
  return shown
}

function zoomed(viewer: Zoomable, start: Place | undefined, position: () => Place): Shown {
  let isZoomed = start?.scale !== undefined
  if (start?.scale) viewer.setScale(start.scale)
  return {
    place: () => ({ ...position(), scale: isZoomed ? viewer.getScale() : undefined }),
    zoom(direction) {
      isZoomed = true
      if (direction === 'in') viewer.zoomIn()
      else viewer.zoomOut()
    },
    destroy: () => viewer.destroy(),
  }
}
