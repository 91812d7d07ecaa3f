import { AnnotationMode, GlobalWorkerOptions, getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs'
// oxlint-disable-next-line import/default -- Vite makes this the file's address.
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url'
import { EventBus, PDFLinkService, PDFViewer } from 'pdfjs-dist/legacy/web/pdf_viewer.mjs'
import 'pdfjs-dist/legacy/web/pdf_viewer.css'
import type { Show } from './shown.ts'

GlobalWorkerOptions.workerSrc = workerUrl

const FIT = 'page-width'
/** The build copies these folders of pdf.js beside the page. */
const dataUrl = (folder: string): string => new URL(`/${folder}/`, location.href).href

export const showPdf: Show = async (container, data, place) => {
  const loading = getDocument({
    data,
    cMapUrl: dataUrl('cmaps'),
    standardFontDataUrl: dataUrl('standard_fonts'),
    wasmUrl: dataUrl('wasm'),
  })
  const pdf = await loading.promise.catch(async (error: unknown) => {
    await loading.destroy()
    throw error
  })
  container.appendChild(document.createElement('div')).className = 'pdfViewer'
  const eventBus = new EventBus()
  const linkService = new PDFLinkService({ eventBus })
  linkService.externalLinkEnabled = false
  // A form shows its values, but is not filled in here: nothing would save it.
  const viewer = new PDFViewer({ container, eventBus, linkService, annotationMode: AnnotationMode.ENABLE })
  linkService.setViewer(viewer)
  linkService.setDocument(pdf)
  await new Promise((resolve) => {
    eventBus.on('pagesinit', resolve)
    viewer.setDocument(pdf)
  })
  viewer.currentScaleValue = String(place?.scale ?? FIT)
  container.scrollTo({ top: place?.top ?? 0, left: place?.left })

  const isFitted = (): boolean => viewer.currentScaleValue === FIT
  const resizing = new ResizeObserver(() => {
    if (isFitted()) viewer.currentScaleValue = FIT
  })
  resizing.observe(container)
  return {
    place: () => ({
      top: container.scrollTop,
      left: container.scrollLeft,
      scale: isFitted() ? undefined : viewer.currentScale,
    }),
    zoom: (direction) => viewer.updateScale({ steps: direction === 'in' ? 2 : -2 }),
    destroy() {
      resizing.disconnect()
      void loading.destroy()
    },
  }
}
