import { Dialog as Base } from '@base-ui/react/dialog'
import clsx from 'clsx'
import { X } from 'lucide-react'
import type { ReactNode, RefObject } from 'react'
import { useTranslation } from 'react-i18next'
import { IconButton } from './button.tsx'
import styles from './overlay.module.css'

interface DialogProps {
  title: ReactNode
  /** `large` has a fixed height, for diffs and editors. */
  size?: 'small' | 'medium' | 'large'
  /** Buttons, the main one last. */
  footer?: ReactNode
  initialFocus?: RefObject<HTMLElement | null>
  onClose(): void
  children: ReactNode
}

/** A modal dialog, open for as long as it is rendered. It hands the focus back when it closes. */
export function Dialog({ title, size = 'small', footer, initialFocus, onClose, children }: DialogProps): ReactNode {
  const { t } = useTranslation()
  return (
    // A stray click outside must not throw away what was typed.
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop forceRender className={styles.backdrop} />
        <Base.Popup data-modal className={clsx(styles.dialog, styles[size])} initialFocus={initialFocus}>
          <Base.Title className={styles.title}>{title}</Base.Title>
          <div className={styles.body}>{children}</div>
          {footer && <div className={styles.footer}>{footer}</div>}
          <IconButton icon={X} label={t('common.close')} className={styles.close} onClick={onClose} />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}
