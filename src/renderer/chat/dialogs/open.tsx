import type { ComponentType } from 'react'
import { openDialog } from '../../ui/dialogs.tsx'

/** Loads a dialog's code when it is first opened. */
function opener<Props>(
  load: () => Promise<ComponentType<Props & { close(): void }>>,
): (props: Omit<Props, 'close'>) => Promise<void> {
  return async (props) => {
    const Loaded = await load()
    await openDialog((close) => <Loaded {...(props as Props)} close={close} />)
  }
}

export const openTextViewer = opener(async () => (await import('./viewers.tsx')).TextViewer)
export const openPicture = opener(async () => (await import('./viewers.tsx')).PictureViewer)
export const openContext = opener(async () => (await import('./context-dialog.tsx')).ContextDialog)
