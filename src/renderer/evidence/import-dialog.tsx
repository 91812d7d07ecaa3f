import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ImportPreview } from '../../shared/contract/evidence.ts'
import { ChangesView } from '../agent/changes-view.tsx'
import review from '../agent/review/review.module.css'
import { Points } from '../agent/review/summary.tsx'
import { api, useEvent } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { go } from '../lib/navigation.ts'
import { useAction } from '../lib/use-action.ts'
import { useRunId } from '../lib/use-run-id.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Stack } from '../ui/layout.tsx'
import { SourceDialog } from '../ui/source-dialog.tsx'
import { Banner, FailureBanner, ProgressBar } from '../ui/status.tsx'

export default function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const { t } = useTranslation()
  const [preview, setPreview] = useState<ImportPreview>()
  const runId = useRunId(api.evidence.cancel)
  if (preview) return <ImportReview preview={preview} onClose={onClose} />
  return (
    <SourceDialog
      title={t('evidence.import.title')}
      label={t('evidence.import.source')}
      hint={t('evidence.import.sourceHint')}
      read={(source) => api.evidence.previewImport({ runId, source }).then(setPreview)}
      progress={<ImportProgress runId={runId} />}
      onClose={onClose}
    />
  )
}

function ImportProgress({ runId }: { runId: string }): ReactNode {
  const { t } = useTranslation()
  const [{ done, total }, setProgress] = useState({ done: 0, total: 0 })
  useEvent('evidence.progress', (progress) => progress.runId === runId && setProgress(progress))
  if (total === 0) return null
  const text = t('evidence.import.progress', { done, total })
  return (
    <Stack gap={6}>
      <ProgressBar label={text} value={done} max={total} />
      <small className="muted">{text}</small>
    </Stack>
  )
}

function ImportReview({ preview, onClose }: { preview: ImportPreview; onClose(): void }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { importId, name, source, files, skills, leftBehind, notes, warnings } = preview
  const [isShown, setIsShown] = useState(false)
  const { run, busy, failure } = useAction()
  const runId = useRunId(api.evidence.cancel)
  async function finish(): Promise<void> {
    const { id } = await api.evidence.import({ runId, importId })
    onClose()
    go('agent', { agentId: id })
  }
  const footer = (
    <>
      <Button onClick={onClose}>{t('common.cancel')}</Button>
      <Button variant="primary" busy={busy} disabled={!isShown} onClick={() => run(finish)}>
        {t('evidence.import.action')}
      </Button>
    </>
  )
  const counts = (['versions', 'memories', 'checks'] as const).filter((kind) => preview[kind] > 0)
  return (
    <Dialog size="large" title={t('evidence.import.review', { name })} footer={footer} onClose={onClose}>
      <FailureBanner failure={failure} />
      <div className={review.review}>
        <div className={review.columns}>
          <div className={review.summary} role="group" tabIndex={0} aria-label={t('evidence.import.contains')}>
            <p className={review.aside}>{source}</p>
            <p>{t('evidence.import.readFirst')}</p>
            {notes.map((note) => (
              <Banner key={note.key} tone="warning">
                {say(note)}
              </Banner>
            ))}
            {warnings.map(({ file, line, message }, index) => (
              <Banner key={index} tone="warning">
                <strong>{`${file}:${line}`}</strong> {say(message)}
              </Banner>
            ))}
            <Points
              title={t('evidence.import.contains')}
              points={counts.map((kind) => t(`evidence.import.${kind}`, { count: preview[kind] }))}
            />
            <Points
              title={t('evidence.import.skills', { count: skills.length })}
              points={skills.map((skill) =>
                skill.hasCode ? t('evidence.import.withCode', { name: skill.name }) : skill.name,
              )}
            />
            <Points title={t('evidence.import.leftBehind')} points={leftBehind} />
            <p className={review.aside}>{t('evidence.import.neverTravels')}</p>
          </div>
          <div className={review.work}>
            <ChangesView
              id={importId}
              paths={files}
              load={(path) => api.evidence.importFile({ importId, path })}
              onShown={() => setIsShown(true)}
            />
          </div>
        </div>
      </div>
    </Dialog>
  )
}
