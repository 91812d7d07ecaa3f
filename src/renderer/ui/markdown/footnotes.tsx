import { Undo2 } from 'lucide-react'
import { createContext, type MouseEvent, type ReactNode, use } from 'react'
import { useTranslation } from 'react-i18next'
import styles from './markdown.module.css'

/** The labels of a text's footnotes in order, each on a line: a string, so that a growing text redraws no mark. */
export const FootnoteLabels = createContext('')

function useNumber(label: string): string | undefined {
  const index = use(FootnoteLabels).split('\n').indexOf(label)
  if (index < 0) return undefined
  return /^\d+$/.test(label) ? label : String(index + 1)
}

/** Within the one text, since every reply has a footnote 1. */
function jump({ currentTarget }: MouseEvent, attribute: string, label: string): void {
  const text = currentTarget.closest(`.${styles.markdown}`)
  text?.querySelector<HTMLElement>(`[${attribute}="${CSS.escape(label)}"]`)?.focus()
}

export function FootnoteMark({ label, raw }: { label: string; raw: string }): ReactNode {
  const { t } = useTranslation()
  const number = useNumber(label)
  // Without a note it is something else, such as a pattern's `[^a-z]`.
  if (!number) return raw
  return (
    <sup className={styles.mark}>
      <button
        type="button"
        data-mark={label}
        aria-label={t('previews.footnote', { number })}
        onClick={(event) => jump(event, 'data-note', label)}
      >
        {number}
      </button>
    </sup>
  )
}

export function Footnote({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const { t } = useTranslation()
  const number = useNumber(label)
  return (
    <div className={styles.footnote} role="note" data-note={label} tabIndex={-1}>
      <span>{number}.</span>
      <div>{children}</div>
      <button
        type="button"
        aria-label={t('previews.footnoteBack', { number })}
        onClick={(event) => jump(event, 'data-mark', label)}
      >
        <Undo2 size={12} aria-hidden />
      </button>
    </div>
  )
}
