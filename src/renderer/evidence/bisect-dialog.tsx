import { ListChecks, SearchCheck, Undo2 } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Bisection } from '../../shared/contract/evidence.ts'
import { costOf } from '../../shared/evidence-text.ts'
import { VersionDiff } from '../agent/history/version-diff.tsx'
import { Byline, ChatLink } from '../agent/labels.tsx'
import { undoAfterReview } from '../agent/take-back.ts'
import { api } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Row, Spacer, Stack } from '../ui/layout.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'
import styles from './evidence.module.css'
import { BLANK_ASSERTION, ExpectationFields, expectOf } from './expectation-fields.tsx'
import { OutcomeColumn, RunProgress } from './outcome.tsx'
import { useRun } from './use-run.ts'

/** A failing check, or a reply that the user calls wrong. */
export type Suspect = { agentId: string } & ({ check: string } | { chatId: string; messageId: number })

export default function BisectDialog({ suspect, onClose }: { suspect: Suspect; onClose(): void }): ReactNode {
  const { t } = useTranslation()
  const { agentId } = suspect
  const reply = 'chatId' in suspect ? { chatId: suspect.chatId, messageId: suspect.messageId } : undefined
  const [assertions, setAssertions] = useState([BLANK_ASSERTION])
  const firstField = useRef<HTMLTextAreaElement>(null)
  const expect = expectOf(assertions)
  const run = useRun<Bisection>()
  const saving = useAction()
  const [isSaved, setIsSaved] = useState(false)
  const search = (): void =>
    run.start((runId) =>
      'check' in suspect
        ? api.evidence.bisect({ runId, ...suspect })
        : api.evidence.bisectReply({ runId, ...suspect, expect }),
    )
  const startUnasked = useEffectEvent(() => (reply ? undefined : search()))
  useEffect(() => startUnasked(), [])

  async function saveCheck(): Promise<void> {
    if (!reply) return
    await api.evidence.saveCheck({ agentId, check: { prompt: (await api.evidence.draftCheck(reply)).prompt, expect } })
    setIsSaved(true)
  }

  const { runId, value: result, progress } = run
  const lacksAssertions = reply && Object.keys(expect).length === 0
  const footer = (
    <>
      {reply && (
        <Button
          icon={ListChecks}
          busy={saving.busy}
          disabled={lacksAssertions || isSaved}
          onClick={() => saving.run(saveCheck)}
        >
          {t(isSaved ? 'evidence.checks.saved' : 'evidence.checks.save')}
        </Button>
      )}
      <Spacer />
      <Button onClick={onClose}>{t(result ? 'common.close' : 'common.cancel')}</Button>
      {result?.outcome === 'found' ? (
        <Button
          variant="primary"
          icon={Undo2}
          onClick={async () => (await undoAfterReview({ agentId, commit: result.commit })) && onClose()}
        >
          {t('agent.review.apply.undo')}
        </Button>
      ) : (
        <Button variant="primary" icon={SearchCheck} busy={Boolean(runId)} disabled={lacksAssertions} onClick={search}>
          {t(result ? 'evidence.bisect.again' : 'evidence.bisect.start')}
        </Button>
      )}
    </>
  )
  const title = t(
    result?.outcome === 'found'
      ? result.steady
        ? 'evidence.bisect.found'
        : 'evidence.bisect.maybe'
      : reply
        ? 'evidence.wrong.title'
        : 'evidence.bisect.title',
  )
  return (
    <Dialog size="medium" title={title} footer={footer} initialFocus={firstField} onClose={onClose}>
      {!runId && result?.outcome !== 'found' && (
        <p className="muted">{t(reply ? 'evidence.wrong.hint' : 'evidence.bisect.hint')}</p>
      )}
      {reply && !runId && result?.outcome !== 'found' && (
        <ExpectationFields agentId={agentId} assertions={assertions} onChange={setAssertions} firstField={firstField} />
      )}
      {runId && (
        <RunProgress run={run} label={t('evidence.bisect.trying', { summary: progress?.version?.summary ?? '…' })} />
      )}
      <FailureBanner failure={run.failure ?? saving.failure} />
      {result && <Verdict agentId={agentId} result={result} onLeave={onClose} />}
    </Dialog>
  )
}

function Verdict({ agentId, result, onLeave }: { agentId: string; result: Bisection; onLeave(): void }): ReactNode {
  const { t } = useTranslation()
  const cost = `${t('evidence.bisect.steps', { count: result.steps })} · ${costOf(t, [result.usage])}`
  if (result.outcome !== 'found') {
    return (
      <>
        <Banner tone="accent">{t(`evidence.bisect.${result.outcome}`)}</Banner>
        <OutcomeColumn title={t('evidence.sides.again')} outcome={result.after} />
        <small className="muted">{cost}</small>
      </>
    )
  }
  const { version, steady, before, after } = result
  return (
    <>
      {!steady && <Banner tone="warning">{t('evidence.bisect.unsteady')}</Banner>}
      <Row>
        <Stack gap={0} className={styles.fill}>
          <strong>{version.summary}</strong>
          <Byline of={version} />
        </Stack>
        <ChatLink to={version} onLeave={onLeave} />
      </Row>
      <VersionDiff inline agentId={agentId} to={version.commit} />
      <div className={styles.sides}>
        <OutcomeColumn title={t('evidence.sides.before')} outcome={before} />
        <OutcomeColumn title={t('evidence.sides.after')} outcome={after} />
      </div>
      <small className="muted">{steady ? `${t('evidence.bisect.steady')} · ${cost}` : cost}</small>
    </>
  )
}
