import type { FocusEvent, ReactNode, Ref } from 'react'
import { onDemand } from '../lib/on-demand.tsx'
import styles from './editor.module.css'

const CodeMirror = onDemand(() => import('./code-mirror.tsx'))

export interface EditorProps {
  label: string
  /** The file's name, which decides the highlighting. */
  path: string
  value: string
  /** Words to mark, and to open the text at. */
  match?: string
  autoFocus?: boolean
  /** Without it the text is read-only. */
  onChange?(value: string): void
  /** Ctrl+S or ⌘S. */
  onSave?(): void
}

/** A text editor that fills its flex parent and keeps the file's line ends. `ref` takes the focus while it still loads. */
export function Editor({ ref, ...props }: EditorProps & { ref?: Ref<HTMLDivElement> }): ReactNode {
  function passOn({ target, currentTarget }: FocusEvent): void {
    if (target === currentTarget) currentTarget.querySelector<HTMLElement>('[role=textbox]')?.focus()
  }
  return (
    <div ref={ref} className={styles.editor} tabIndex={ref ? -1 : undefined} onFocus={passOn}>
      <CodeMirror {...props} />
    </div>
  )
}
