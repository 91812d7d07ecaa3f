import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Spinner, type Tone } from '../../ui/status.tsx'
import { FoldButton } from './fold.tsx'
import styles from './rows.module.css'

interface CardHeadProps {
  icon: LucideIcon
  tone?: Tone
  /** Shows a spinner in place of the icon. */
  busy?: boolean
  title: string
  detail: ReactNode
  open: boolean
  onToggle(open: boolean): void
  /** The card's buttons. */
  children: ReactNode
}

/** The top of a card in the flow, which opens the rest. */
export function CardHead(props: CardHeadProps): ReactNode {
  const { icon: Icon, tone = 'accent', busy, title, detail, open, onToggle, children } = props
  return (
    <div className={styles.cardHead} data-tone={tone}>
      <FoldButton open={open} onClick={() => onToggle(!open)}>
        {busy ? <Spinner size={16} /> : <Icon size={16} aria-hidden />}
        <strong className="truncate">{title}</strong>
        <small className="truncate">{detail}</small>
      </FoldButton>
      {children}
    </div>
  )
}
