import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { LocalModel } from '../../shared/contract/local-models.ts'
import { downloadText } from '../../shared/local-model-text.ts'
import { ProgressBar } from '../ui/status.tsx'
import styles from './local.module.css'
import { useDownloadProgress } from './use-local-models.ts'

/** How far a running or paused download has come. */
export function DownloadBar({ model }: { model: LocalModel }): ReactNode {
  const { t } = useTranslation()
  const progress = useDownloadProgress(model.name) ?? { ...model, stage: 'receiving' as const }
  const text = downloadText(t, progress)
  return (
    <span className={styles.download}>
      <ProgressBar label={model.title} value={progress.receivedBytes} max={progress.bytes} />
      {model.state === 'partial' ? `${t('localModels.states.partial')} · ${text}` : text}
    </span>
  )
}
