import clsx from 'clsx'
import { ChevronDown } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'
import styles from './header.module.css'

/** One of the chat's settings, which opens its choices. */
export function Chip({ children, className, ...rest }: ComponentProps<typeof Button>): ReactNode {
  return (
    <Button small variant="quiet" className={clsx(styles.chip, className)} {...rest}>
      <span className="truncate">{children}</span>
      <ChevronDown size={12} aria-hidden />
    </Button>
  )
}
