import { ChevronRight, ListChecks, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../shared/contract/agents.ts'
import type { CheckComparison } from '../../shared/contract/evidence.ts'
import { costOf } from '../../shared/evidence-text.ts'
import { api } from '../lib/api.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Card, Row, Spacer } from '../ui/layout.tsx'
import { Badge, EmptyState, FailureBanner } from '../ui/status.tsx'
import styles from './evidence.module.css'
import { OutcomeColumn, RunProgress, StateBadge } from './outcome.tsx'
import { useRun } from './use-run.ts'

const GRAVEST_FIRST = ['breaks', 'error', 'unsteady', 'fixes', 'fails', 'passes'] as const

/** Runs the checks with and without a proposal. */
export function ComparePanel({ proposal: { id, agentId, changes } }: { proposal: Proposal }): ReactNode {
  const { t } = useTranslation()
  const { data: checks } = useQuery(api.evidence.checks, { agentId }, ['agents.committed'])
  const run = useRun<CheckComparison[]>()
  if (!checks) return null
  const count =
    checks.length + changes.filter(({ path, status }) => path.startsWith('checks/') && status !== 'deleted').length
  if (count === 0) {
    return (
      <EmptyState icon={ListChecks} title={t('evidence.checks.none')}>
        {t('evidence.checks.noneHint')}
      </EmptyState>
    )
  }
  if (run.runId)
    return (
      <RunProgress run={run} label={t('evidence.checks.running', { done: run.progress?.done ?? 0, total: count })} />
    )

  const start = (
    <Button icon={Play} onClick={() => run.start((runId) => api.evidence.compareChecks({ runId, proposalId: id }))}>
      {t(run.value ? 'evidence.checks.runAgain' : 'evidence.checks.runBoth')}
    </Button>
  )
  if (!run.value) {
    return (
      <>
        <FailureBanner failure={run.failure} />
        <EmptyState icon={ListChecks} title={t('evidence.checks.count', { count })} action={start}>
          {t('evidence.checks.compareHint')}
        </EmptyState>
      </>
    )
  }

  const byVerdict = Object.groupBy(run.value, ({ verdict }) => verdict)
  const tally = (['breaks', 'fixes', 'unsteady', 'error'] as const).flatMap((verdict) =>
    byVerdict[verdict] ? t(`evidence.checks.tally.${verdict}`, { count: byVerdict[verdict].length }) : [],
  )
  return (
    <>
      <Row>
        <strong role="status">{tally.join(' · ') || t('evidence.checks.tally.same')}</strong>
        <Spacer />
        <small className="muted">
          {costOf(
            t,
            run.value.flatMap(({ current, proposed }) => [current.usage, proposed.usage]),
          )}
        </small>
        {start}
      </Row>
      <div className={styles.scroll}>
        <Card>
          {GRAVEST_FIRST.flatMap((verdict) => byVerdict[verdict] ?? []).map(
            ({ name, isProposed, verdict, current, proposed }, index) => (
              <details key={index} className={styles.comparison} open={index === 0 && verdict === 'breaks'}>
                <summary>
                  <ChevronRight size={14} aria-hidden />
                  <span className="truncate">{name}</span>
                  {isProposed && <Badge tone="accent">{t('evidence.checks.proposed')}</Badge>}
                  <Spacer />
                  <StateBadge state={verdict} />
                </summary>
                <div className={styles.sides}>
                  <OutcomeColumn title={t('evidence.sides.current')} outcome={current} />
                  <OutcomeColumn title={t('evidence.sides.proposed')} outcome={proposed} />
                </div>
              </details>
            ),
          )}
        </Card>
      </div>
    </>
  )
}
