import { Download } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { EmptyState } from '../ui/status.tsx'
import styles from './skills.module.css'

/** Covers the window while a file is dragged over it. `useSkillDrop` takes the drop. */
export function DropZone(): ReactNode {
  const { t } = useTranslation()
  const [dragging, setDragging] = useState(false)
  useEffect(() => {
    const enter = ({ dataTransfer }: DragEvent): void => setDragging(dataTransfer?.types.includes('Files') ?? false)
    window.addEventListener('dragenter', enter)
    return () => window.removeEventListener('dragenter', enter)
  }, [])
  if (!dragging) return null
  return (
    <div className={styles.drop} onDragLeave={() => setDragging(false)} onDrop={() => setDragging(false)}>
      <EmptyState icon={Download} title={t('skills.install.drop')} />
    </div>
  )
}
