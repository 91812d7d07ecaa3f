import { type FocusEvent, type ReactNode, type Ref, type RefObject, useRef } from 'react'
import { onDemand } from '../lib/on-demand.tsx'
import styles from './editor.module.css'

const CodeMirror = onDemand(() => import('./code-mirror.tsx'), Fallback)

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

export interface LoadingEditorProps extends EditorProps {
  lineEnd: string
  /** Where the fallback left the caret. */
  selectionRef: RefObject<{ anchor: number; head: number } | undefined>
}

/** Takes the keys that are typed while the editor's code loads. */
function Fallback({ label, value, autoFocus, onChange, lineEnd, selectionRef }: LoadingEditorProps): ReactNode {
  if (!autoFocus || !onChange) return null
  return (
    <textarea
      ref={(area) => () =>
        void (selectionRef.current = area ? { anchor: area.selectionStart, head: area.selectionEnd } : undefined)
      }
      autoFocus
      aria-label={label}
      spellCheck={false}
      value={value.replace(/\r\n?/g, '\n')}
      onChange={({ target }) => onChange(target.value.replaceAll('\n', lineEnd))}
    />
  )
}

/** A text editor that fills its flex parent and keeps the file's line ends. `ref` passes the focus on to the text. */
export function Editor({ ref, ...props }: EditorProps & { ref?: Ref<HTMLDivElement> }): ReactNode {
  const selectionRef: LoadingEditorProps['selectionRef'] = useRef(undefined)
  function passOn({ target, currentTarget }: FocusEvent): void {
    if (target === currentTarget) currentTarget.querySelector<HTMLElement>('textarea, [role=textbox]')?.focus()
  }
  return (
    <div ref={ref} className={styles.editor} tabIndex={ref ? -1 : undefined} onFocus={passOn}>
      <CodeMirror {...props} lineEnd={props.value.includes('\r\n') ? '\r\n' : '\n'} selectionRef={selectionRef} />
    </div>
  )
}
