import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import styles from './diff.module.css'

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  const { t } = useTranslation()
  return (
    <span className={styles.counts} title={t('agent.diff.counts', { added, removed })}>
      {added > 0 && <span data-tone="success">+{added}</span>}
      {removed > 0 && <span data-tone="danger">−{removed}</span>}
    </span>
  )
}
