import { Download } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { useWindowEvent } from '../lib/hooks.ts'
import { EmptyState } from '../ui/status.tsx'
import styles from './skills.module.css'

/** Covers the window while a file is dragged over it. `useSkillDrop` takes the drop. */
export function DropZone(): ReactNode {
  const { t } = useTranslation()
  const [dragging, setDragging] = useState(false)
  useWindowEvent('dragenter', ({ dataTransfer }) => setDragging(dataTransfer?.types.includes('Files') ?? false))
  if (!dragging) return null
  return (
    <div className={styles.drop} onDragLeave={() => setDragging(false)} onDrop={() => setDragging(false)}>
      <EmptyState icon={Download} title={t('skills.install.drop')} />
    </div>
  )
}
