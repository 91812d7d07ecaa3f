import clsx from 'clsx'
import type { ComponentProps, ReactNode } from 'react'
import styles from './layout.module.css'

interface FlowProps extends Omit<ComponentProps<'div'>, 'style'> {
  gap?: number
}

export function Stack({ gap = 12, className, ...rest }: FlowProps): ReactNode {
  return <div className={clsx(styles.stack, className)} style={{ gap }} {...rest} />
}

export function Row({ gap = 8, wrap, className, ...rest }: FlowProps & { wrap?: boolean }): ReactNode {
  return <div className={clsx(styles.row, wrap && styles.wrap, className)} style={{ gap }} {...rest} />
}

/** In a row, pushes what follows to the far end. */
export function Spacer(): ReactNode {
  return <span className={styles.spacer} />
}

/** The bar at the top of a list pane or a work pane. Children go at its far end. */
export function PaneHeader({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <header className={styles.header}>
      <h1 className="truncate">{title}</h1>
      {children}
    </header>
  )
}

/** The scrolling body of a work pane, as a column of readable width. */
export function Page({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className={styles.page} tabIndex={0}>
      <div className={styles.column}>{children}</div>
    </div>
  )
}

interface SectionProps {
  title: string
  hint?: ReactNode
  action?: ReactNode
  children: ReactNode
}

export function Section({ title, hint, action, children }: SectionProps): ReactNode {
  return (
    <section className={styles.section}>
      <Row>
        <div className={styles.spacer}>
          <h2>{title}</h2>
          {hint && <p className={styles.hint}>{hint}</p>}
        </div>
        {action}
      </Row>
      {children}
    </section>
  )
}

/** A bordered box whose children are parted by lines. */
export function Card({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={clsx(styles.card, className)} {...rest} />
}

/** A border around an editor or a list, which takes the height that is left. */
export function Frame({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={clsx(styles.frame, className)} {...rest} />
}

/** One line of a `Card`: what it is, and its control. */
export function SettingRow({
  title,
  hint,
  children,
}: {
  title: ReactNode
  hint?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <div className={styles.setting}>
      <div className={styles.spacer}>
        <div>{title}</div>
        {hint && <div className={styles.hint}>{hint}</div>}
      </div>
      {children}
    </div>
  )
}
