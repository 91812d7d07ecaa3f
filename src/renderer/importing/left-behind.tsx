import type { ReactNode } from 'react'
import type { LeftBehind } from '../../shared/contract/importing.ts'
import { useSay } from '../lib/language.ts'
import styles from './importing.module.css'

export function LeftBehindList({ entries }: { entries: LeftBehind[] }): ReactNode {
  const say = useSay()
  return (
    <ul className={styles.left}>
      {entries.map(({ name, reason }, index) => (
        <li key={index}>
          {name}
          <small className="muted">{say(reason)}</small>
        </li>
      ))}
    </ul>
  )
}
