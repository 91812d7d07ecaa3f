import { FlaskConical } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../shared/contract/agents.ts'
import type { ProposedRoutine } from '../../shared/contract/routines.ts'
import { caveatOf } from '../../shared/routine-text.ts'
import { AGENT_EVENTS } from '../agent/events.ts'
import { api } from '../lib/api.ts'
import { attempt, useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Card, Row, Stack } from '../ui/layout.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'
import { ROUTINE_EVENTS } from './events.ts'
import { Facts } from './facts.tsx'
import styles from './routines.module.css'
import { RunQuestion, RunRow } from './run-row.tsx'

function useProposed(proposalId: string): ProposedRoutine[] {
  return useQuery(api.routines.proposed, { proposalId }, [...AGENT_EVENTS, ...ROUTINE_EVENTS]).data ?? []
}

/** For a review: what each routine in the proposal would do. */
export function ProposedRoutines({ proposal }: { proposal: Proposal }): ReactNode {
  const { t } = useTranslation()
  const routines = useProposed(proposal.id)
  return routines.map((routine) => {
    const caveat = caveatOf(t, routine)
    return (
      <Stack key={routine.name} gap={8}>
        {routines.length > 1 && <strong>{routine.name}</strong>}
        <Facts routine={routine} />
        {caveat && <Banner tone="warning">{caveat}</Banner>}
      </Stack>
    )
  })
}

export function RoutineTrials({ proposal }: { proposal: Proposal }): ReactNode {
  return useProposed(proposal.id).map((routine) => (
    <Trial key={routine.name} proposalId={proposal.id} routine={routine} />
  ))
}

function Trial({ proposalId, routine }: { proposalId: string; routine: ProposedRoutine }): ReactNode {
  const { t } = useTranslation()
  const { name, hash, plan } = routine
  const [runId, setRunId] = useState<number>()
  const { run, busy, failure } = useAction()
  // With the review closed, nobody would see its questions.
  useEffect(() => () => void (runId !== undefined && attempt(() => api.routines.stop({ runId }))), [runId])
  const start = async (): Promise<void> => setRunId((await api.routines.tryProposed({ proposalId, name, hash })).id)
  return (
    <Stack gap={10} className={styles.trial}>
      <Row>
        <Button icon={FlaskConical} busy={busy} onClick={() => run(start)}>
          {t('routines.screen.tryIt', { name })}
        </Button>
        {plan.prompt && <small className="muted">{t('routines.screen.tryHint')}</small>}
      </Row>
      <FailureBanner failure={failure} />
      {runId !== undefined && <TrialRun runId={runId} />}
    </Stack>
  )
}

function TrialRun({ runId }: { runId: number }): ReactNode {
  const { data: run } = useQuery(api.routines.run, { runId }, ROUTINE_EVENTS)
  if (!run) return null
  return (
    <>
      <Card>
        <RunRow run={run} inDialog />
      </Card>
      <RunQuestion run={run} />
    </>
  )
}
