import clsx from 'clsx'
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Failure } from '../../shared/errors.ts'
import { useSay } from '../lib/language.ts'
import styles from './status.module.css'

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger'

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
}

interface Toned {
  tone?: Tone
  icon?: LucideIcon
  className?: string
  children: ReactNode
}

export function Badge({
  tone = 'neutral',
  icon: Icon,
  className,
  title,
  children,
}: Toned & { title?: string }): ReactNode {
  return (
    <span className={clsx(styles.badge, className)} data-tone={tone} title={title}>
      {Icon && <Icon size={12} aria-hidden />}
      {children}
    </span>
  )
}

export function Banner({
  tone = 'neutral',
  icon,
  className,
  action,
  children,
}: Toned & { action?: ReactNode }): ReactNode {
  const Icon = icon ?? ICONS[tone]
  return (
    <div className={clsx(styles.banner, className)} data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>
      <Icon size={15} aria-hidden />
      <div className={styles.bannerText}>{children}</div>
      {action && <div className={styles.bannerActions}>{action}</div>}
    </div>
  )
}

export function FailureBanner({ failure, action }: { failure: Failure | undefined; action?: ReactNode }): ReactNode {
  const say = useSay()
  return (
    failure && (
      <Banner tone="danger" action={action}>
        {say(failure)}
      </Banner>
    )
  )
}

export function Spinner({ size = 14 }: { size?: number }): ReactNode {
  return <LoaderCircle size={size} className={styles.spinner} aria-hidden />
}

/** Fills its pane, and shows only if the wait is long enough to notice. */
export function Loading(): ReactNode {
  const { t } = useTranslation()
  return (
    <div className={clsx(styles.empty, styles.late)} role="status" aria-label={t('common.loading')}>
      <Spinner size={18} />
    </div>
  )
}

export function ProgressBar({ label, value, max }: { label: string; value: number; max: number }): ReactNode {
  return <progress className={styles.progress} aria-label={label} value={value} max={max} />
}

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return <kbd className={styles.kbd}>{children}</kbd>
}

interface EmptyStateProps {
  icon: LucideIcon
  title: string
  /** The next step, as a button or two. */
  action?: ReactNode
  children?: ReactNode
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.empty}>
      <span className={styles.emptyIcon}>
        <Icon size={22} aria-hidden />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action && <div className={styles.emptyAction}>{action}</div>}
    </div>
  )
}
