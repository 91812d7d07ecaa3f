import { create } from 'zustand'

interface Previewed {
  path: string
  /** Where the focus goes back to. */
  opener: Element | null
}

/** The file that each chat's pane shows. */
export const usePreviewed = create<Record<string, Previewed | undefined>>(() => ({}))

export function openPreview(chatId: string, path: string): void {
  const { activeElement } = document
  const isInPane = activeElement?.closest('[data-preview]')
  const opener = isInPane ? (usePreviewed.getState()[chatId]?.opener ?? null) : activeElement
  usePreviewed.setState({ [chatId]: { path, opener } })
}

export function closePreview(chatId: string): void {
  usePreviewed.setState({ [chatId]: undefined })
}
