import { FolderOpen } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ImportPreview } from '../../shared/contract/evidence.ts'
import { ChangesView } from '../agent/changes-view.tsx'
import review from '../agent/review/review.module.css'
import { Points } from '../agent/review/summary.tsx'
import { api } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { go } from '../lib/navigation.ts'
import { useAction } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, TextInput } from '../ui/inputs.tsx'
import { Spacer } from '../ui/layout.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'

export default function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const { t } = useTranslation()
  const form = useId()
  const [source, setSource] = useState('')
  const [preview, setPreview] = useState<ImportPreview>()
  const { run, busy, failure } = useAction()
  if (preview) return <ImportReview preview={preview} onClose={onClose} />

  const read = (from: string): Promise<void> =>
    run(async () => setPreview(await api.evidence.previewImport({ source: from })))
  async function pickFolder(): Promise<void> {
    const folder = await api.desktop.pickFolder()
    if (!folder) return
    setSource(folder)
    await read(folder)
  }
  const footer = (
    <>
      <Button icon={FolderOpen} disabled={busy} onClick={pickFolder}>
        {t('evidence.import.pick')}
      </Button>
      <Spacer />
      <Button onClick={() => onClose()}>{t('common.cancel')}</Button>
      <Button variant="primary" type="submit" form={form} busy={busy} disabled={!source.trim()}>
        {t('common.continue')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('evidence.import.title')} footer={footer} onClose={() => onClose()}>
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault()
          void read(source)
        }}
      >
        <Field label={t('evidence.import.source')} hint={t('evidence.import.sourceHint')}>
          <TextInput value={source} placeholder="https://" onChange={(event) => setSource(event.target.value)} />
        </Field>
      </form>
      <FailureBanner failure={failure} />
    </Dialog>
  )
}

function ImportReview({ preview, onClose }: { preview: ImportPreview; onClose(): void }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { importId, name, source, files, skills, leftBehind, warnings } = preview
  const [isShown, setIsShown] = useState(false)
  const { run, busy, failure } = useAction()
  async function finish(): Promise<void> {
    const { id } = await api.evidence.import({ importId })
    onClose()
    go('agent', { agentId: id })
  }
  const footer = (
    <>
      <Button onClick={() => onClose()}>{t('common.cancel')}</Button>
      <Button variant="primary" busy={busy} disabled={!isShown} onClick={() => run(finish)}>
        {t('evidence.import.action')}
      </Button>
    </>
  )
  const counts = (['versions', 'memories', 'checks'] as const).filter((kind) => preview[kind] > 0)
  return (
    <Dialog size="large" title={t('evidence.import.review', { name })} footer={footer} onClose={() => onClose()}>
      <FailureBanner failure={failure} />
      <div className={review.review}>
        <div className={review.columns}>
          <div className={review.summary} role="group" tabIndex={0} aria-label={t('evidence.import.contains')}>
            <p className={review.aside}>{source}</p>
            <p>{t('evidence.import.readFirst')}</p>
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
