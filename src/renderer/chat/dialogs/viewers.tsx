import type { ReactNode } from 'react'
import { CopyButton } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Editor } from '../../ui/editor.tsx'
import styles from './dialogs.module.css'

interface TextViewerProps {
  title: string
  /** A file name, which decides the highlighting. */
  name: string
  text: string
  /** Words to open it at. */
  match?: string
  close(): void
}

/** For text of any length: only the lines in view are drawn. */
export function TextViewer({ title, name, text, match, close }: TextViewerProps): ReactNode {
  return (
    <Dialog size="large" title={title} onClose={close}>
      <Editor label={title} path={name} value={text} match={match} />
      <CopyButton text={text} className={styles.copy} />
    </Dialog>
  )
}

export function PictureViewer({ name, dataUrl, close }: { name: string; dataUrl: string; close(): void }): ReactNode {
  return (
    <Dialog size="large" title={name} onClose={close}>
      <img className={styles.picture} src={dataUrl} alt={name} />
    </Dialog>
  )
}
