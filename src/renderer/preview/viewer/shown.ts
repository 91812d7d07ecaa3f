/** Where the reader is in a document. */
export interface Place {
  /** Only once the reader has zoomed; until then the document fits the pane. */
  scale?: number
  sheet?: number
  top: number
  left: number
}

export interface Shown {
  isUncalculated?: boolean
  place(): Place
  zoom(direction: 'in' | 'out'): void
  destroy(): void
}

export type Show = (container: HTMLDivElement, bytes: ArrayBuffer, place?: Place) => Promise<Shown>
