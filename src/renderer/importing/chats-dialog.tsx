import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { DEFAULT_AGENT } from '../../shared/contract/names.ts'
import type { ChatImportReport, ImportingEvents } from '../../shared/contract/importing.ts'
import { chatProgressText, chatReportLines } from '../../shared/import-text.ts'
import { sizeText } from '../../shared/quantities.ts'
import { api, useEvent } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { useRunId } from '../lib/use-run-id.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Select } from '../ui/inputs.tsx'
import { Stack } from '../ui/layout.tsx'
import { Banner, FailureBanner, ProgressBar } from '../ui/status.tsx'
import styles from './importing.module.css'
import { LeftBehindList } from './left-behind.tsx'

interface ChatsDialogProps {
  source: string
  bytes: number
  onClose(): void
}

export default function ChatsDialog({ source, bytes, onClose }: ChatsDialogProps): ReactNode {
  const { t } = useTranslation()
  const agents = useQuery(api.agents.list, undefined).data ?? []
  const [agentId, setAgentId] = useState<string>(DEFAULT_AGENT)
  const [progress, setProgress] = useState<ImportingEvents['importing.progress']>()
  const [report, setReport] = useState<ChatImportReport>()
  const { run, busy, failure } = useAction()
  const runId = useRunId(api.importing.cancel)
  useEvent('importing.progress', (event) => event.runId === runId && setProgress(event))

  function start(withDeleted: boolean): Promise<void> {
    setReport(undefined)
    setProgress({ runId, chats: 0, readBytes: 0, bytes })
    return run(async () => setReport(await api.importing.chats({ source, agentId, withDeleted, runId })))
  }

  const leave = (): void => (busy ? void api.importing.cancel({ runId }) : onClose())
  const footer = (
    <>
      {report ? (
        report.deleted > 0 && <Button onClick={() => start(true)}>{t('importing.chats.bringDeleted')}</Button>
      ) : (
        <Button onClick={leave}>{t('common.cancel')}</Button>
      )}
      <Button variant="primary" busy={busy} onClick={() => (report ? onClose() : start(false))}>
        {t(report ? 'importing.done' : 'importing.chats.start')}
      </Button>
    </>
  )
  return (
    <Dialog size="medium" title={t('importing.chats.dialog')} footer={footer} onClose={leave}>
      <p className={`${styles.path} muted`}>{`${source} · ${sizeText(bytes)}`}</p>
      <FailureBanner failure={failure} />
      {report ? (
        <Report report={report} />
      ) : busy && progress ? (
        <Stack gap={6}>
          <ProgressBar label={t('importing.chats.dialog')} value={progress.readBytes} max={progress.bytes} />
          {chatProgressText(t, progress)}
        </Stack>
      ) : (
        <Field label={t('importing.into')} hint={t('importing.chats.intoHint')}>
          <Select
            label={t('importing.into')}
            value={agentId}
            options={agents.map(({ id, name }) => ({ value: id, label: name }))}
            onChange={setAgentId}
          />
        </Field>
      )}
    </Dialog>
  )
}

function Report({ report }: { report: ChatImportReport }): ReactNode {
  const { t } = useTranslation()
  const [first, ...rest] = chatReportLines(t, report)
  return (
    <>
      <Banner tone={report.cancelled || report.added + report.updated === 0 ? 'neutral' : 'success'}>{first}</Banner>
      <Stack gap={4} className={styles.path}>
        {rest.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </Stack>
      {report.failed > 0 && (
        <Banner tone="warning">
          {t('importing.report.failed', { count: report.failed })}
          <LeftBehindList entries={report.failures} />
        </Banner>
      )}
    </>
  )
}
