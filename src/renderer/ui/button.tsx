import clsx from 'clsx'
import { Check, Copy, type LucideIcon } from 'lucide-react'
import { type ComponentProps, type MouseEvent, type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import styles from './button.module.css'
import { Spinner } from './status.tsx'

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'danger' | 'quiet'
  small?: boolean
  icon?: LucideIcon
  /** Shows a spinner and ignores clicks, but keeps the focus. */
  busy?: boolean
  /**
   * For a button that steps. Others ignore the second half of a double click, which would land on whatever the first
   * put there: Redo after Undo, the next question, the next row's bin.
   */
  repeatable?: boolean
}

export function Button({
  variant = 'default',
  small,
  icon: Icon,
  busy,
  repeatable,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  function click(event: MouseEvent<HTMLButtonElement>): void {
    if (busy || (event.detail > 1 && !repeatable)) event.preventDefault()
    else onClick?.(event)
  }
  return (
    <button
      type="button"
      className={clsx(styles.button, styles[variant], small && styles.small, className)}
      aria-disabled={busy || undefined}
      onClick={click}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon size={small ? 14 : 15} aria-hidden />}
      {children}
    </button>
  )
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon
  label: string
  shortcut?: string
}

export function IconButton({ label, shortcut, className, ...rest }: IconButtonProps): ReactNode {
  const title = shortcut ? `${label} (${shortcut})` : label
  return (
    <Button variant="quiet" aria-label={label} title={title} className={clsx(styles.square, className)} {...rest} />
  )
}

const COPIED_MS = 1500

/** `text` may be a function, for text that must be fetched first. */
export function CopyButton({
  text,
  label,
  className,
}: {
  text: string | (() => Promise<string>)
  /** Says what is copied, where that is not plain. */
  label?: string
  className?: string
}): ReactNode {
  const { t } = useTranslation()
  const [copied, setCopied] = useState(false)
  async function copy(): Promise<void> {
    await api.desktop.copy({ text: typeof text === 'string' ? text : await text() })
    setCopied(true)
    setTimeout(() => setCopied(false), COPIED_MS)
  }
  const shown = copied ? t('common.copied') : (label ?? t('common.copy'))
  return <IconButton small icon={copied ? Check : Copy} label={shown} className={className} onClick={copy} />
}
