import { Toast } from '@base-ui/react/toast'
import clsx from 'clsx'
import { CircleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Button, IconButton } from './button.tsx'
import styles from './overlay.module.css'

const manager = Toast.createToastManager()
const SHOWN_MS = { plain: 4000, needsReading: 10_000 }

interface ToastOptions {
  tone?: 'danger'
  action?: { label: string; run(): unknown }
  /** A toast replaces an earlier one with the same id. */
  id?: string
}

export function toast(text: string, { tone, action, id }: ToastOptions = {}): void {
  const added = manager.add({
    id,
    title: text,
    type: tone,
    data: { overDialog: !!document.querySelector('[data-modal]') },
    timeout: action || tone ? SHOWN_MS.needsReading : SHOWN_MS.plain,
    actionProps: action && {
      children: action.label,
      onClick() {
        manager.close(added)
        action.run()
      },
    },
  })
}

export function dismissToast(id: string): void {
  manager.close(id)
}

export function Toasts(): ReactNode {
  const { t } = useTranslation()
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className={styles.toasts} aria-label={t('shell.notifications')}>
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  )
}

function ToastList(): ReactNode {
  const { t } = useTranslation()
  return Toast.useToastManager().toasts.map((shown) => (
    <Toast.Root
      key={shown.id}
      toast={shown}
      role="status"
      data-over-dialog={shown.data?.overDialog || undefined}
      aria-modal={undefined}
      className={clsx(styles.floating, styles.toast)}
    >
      {shown.type === 'danger' && <CircleAlert size={16} color="var(--danger)" aria-hidden />}
      <div>
        <Toast.Title render={<p />} />
        <Toast.Action render={<Button small />} />
      </div>
      <IconButton small icon={X} label={t('common.close')} onClick={() => manager.close(shown.id)} />
    </Toast.Root>
  ))
}
