const MARK = /^\[Page (\d+): a picture, whose words are not read as text\]$/gm
const MAX_PAGES_IN_RESULT = 4

/** Heads a page that the model has to look at. */
export function scannedPageMark(page: number): string {
  return `[Page ${page}: a picture, whose words are not read as text]`
}

/** The pages so marked in `text`. */
export function scannedPagesIn(text: string): number[] {
  return [...text.matchAll(MARK)].map((match) => Number(match[1]))
}

/** Where `text` must end to hold no more scanned pages than one tool result shows. */
export function endOfScannedPages(text: string): number {
  return [...text.matchAll(MARK)][MAX_PAGES_IN_RESULT]?.index ?? text.length
}

/** Where each page starts in the text of a PDF. */
export function pageHeadsIn(text: string): { page: number; start: number }[] {
  return [...text.matchAll(/^\[Page (\d+)[\],:]/gm)].map((head) => ({ page: Number(head[1]), start: head.index }))
}

export function pageAt(text: string, index: number): number | undefined {
  return pageHeadsIn(text).findLast(({ start }) => start <= index)?.page
}
