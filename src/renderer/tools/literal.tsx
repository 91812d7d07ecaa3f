import type { ReactNode } from 'react'
import styles from './tools.module.css'

/** A path, command or address, word for word. */
export function Literal({ children }: { children: string }): ReactNode {
  return <span className={styles.literal}>{children}</span>
}
