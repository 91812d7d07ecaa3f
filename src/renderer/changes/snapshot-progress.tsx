import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { useOpenChat } from '../chat/state/open-chat.ts'
import { useEvent } from '../lib/api.ts'
import { ProgressBar } from '../ui/status.tsx'
import styles from './changes.module.css'

/** Shown while many files are being copied into the undo store, which a command waits for. */
export function SnapshotProgress(): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const [{ done, total }, setProgress] = useState({ done: 0, total: 0 })
  useEvent('checkpoints.progress', (progress) => progress.chatId === chatId && setProgress(progress))
  if (done === total) return null
  const text = t('checkpoints.progress', { done, total })
  return (
    <div className={styles.progress}>
      <small className="muted">{text}</small>
      <ProgressBar label={text} value={done} max={total} />
    </div>
  )
}
