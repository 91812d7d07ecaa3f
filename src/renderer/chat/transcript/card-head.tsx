import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { FoldButton } from './fold.tsx'
import styles from './rows.module.css'

interface CardHeadProps {
  icon: LucideIcon
  title: string
  detail: ReactNode
  open: boolean
  onToggle(open: boolean): void
  /** The card's buttons. */
  children: ReactNode
}

/** The top of a card in the flow, which opens the rest. */
export function CardHead({ icon: Icon, title, detail, open, onToggle, children }: CardHeadProps): ReactNode {
  return (
    <div className={styles.cardHead}>
      <FoldButton open={open} onClick={() => onToggle(!open)}>
        <Icon size={16} aria-hidden />
        <strong className="truncate">{title}</strong>
        <small className="truncate">{detail}</small>
      </FoldButton>
      {children}
    </div>
  )
}
