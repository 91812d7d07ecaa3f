import { create } from 'zustand'

interface Previewed {
  path: string
  /** Where the focus goes back to. */
  opener: Element | null
  /** The user has let this web page run its scripts. */
  runsScripts?: boolean
}

/** The file that each chat's pane shows. */
export const usePreviewed = create<Record<string, Previewed | undefined>>(() => ({}))

export function openPreview(chatId: string, path: string): void {
  const { activeElement } = document
  const isInPane = activeElement?.closest('[data-preview]')
  const shown = usePreviewed.getState()[chatId]
  const opener = isInPane ? (shown?.opener ?? null) : activeElement
  usePreviewed.setState({ [chatId]: { path, opener, runsScripts: shown?.path === path && shown.runsScripts } })
}

export function runScripts(chatId: string): void {
  usePreviewed.setState(({ [chatId]: shown }) => ({ [chatId]: shown && { ...shown, runsScripts: true } }))
}

export function closePreview(chatId: string): void {
  usePreviewed.setState({ [chatId]: undefined })
}
