import type { ComponentType } from 'react'
import { openDialog } from '../../ui/dialogs.tsx'
import { SummaryEditor } from './summary-editor.tsx'

/** Loads a dialog's code when it is first opened. */
function opener<Props>(
  load: () => Promise<ComponentType<Props & { close(): void }>>,
): (props: Omit<Props, 'close'>) => Promise<void> {
  return async (props) => {
    const Loaded = await load()
    await openDialog((close) => <Loaded {...(props as Props)} close={() => close()} />)
  }
}

export const openTextViewer = opener(async () => (await import('./viewers.tsx')).TextViewer)
export const openPicture = opener(async () => (await import('./viewers.tsx')).PictureViewer)
// Loaded already, so that the first key after the click reaches it.
export const openSummaryEditor = opener(async () => SummaryEditor)
export const openContext = opener(async () => (await import('./context-dialog.tsx')).ContextDialog)
