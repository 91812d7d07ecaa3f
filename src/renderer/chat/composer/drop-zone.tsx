import { Paperclip } from 'lucide-react'
import { type DragEvent, type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { bridge } from '../../lib/api.ts'
import { droppedIn } from '../../lib/dropped.ts'
import { useOpenChat } from '../state/open-chat.ts'
import styles from './composer.module.css'

/** Dropped files are attached, and a dropped folder becomes the working folder. */
export function DropZone({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  const { t } = useTranslation()
  const chat = useOpenChat()
  const [over, setOver] = useState(false)

  function hover(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return
    event.preventDefault()
    setOver(true)
  }

  function drop(event: DragEvent): void {
    setOver(false)
    // The whole window takes archives, and keeps the page from opening any file.
    for (const { file, kind } of droppedIn(event.dataTransfer)) {
      if (kind === 'folder') void chat.change({ cwd: bridge.pathOf(file) })
      if (kind === 'file') chat.draft.attach([file])
    }
  }

  return (
    <div
      className={className}
      onDragOver={hover}
      onDragLeave={({ currentTarget, relatedTarget }) => setOver(over && currentTarget.contains(relatedTarget as Node))}
      onDrop={drop}
    >
      {children}
      {over && (
        <div className={styles.dropHint}>
          <Paperclip size={22} aria-hidden />
          {t('chat.composer.drop')}
        </div>
      )}
    </div>
  )
}
