import { Check, CircleAlert, type LucideIcon, Minus, Shuffle, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { CheckComparison, CheckOutcome, Finding } from '../../shared/contract/evidence.ts'
import { useSay } from '../lib/language.ts'
import { Button } from '../ui/button.tsx'
import { Row, Stack } from '../ui/layout.tsx'
import { Badge, Banner, ProgressBar, type Tone } from '../ui/status.tsx'
import styles from './evidence.module.css'
import { Column, TrialView } from './trial-view.tsx'
import type { Run } from './use-run.ts'

type State = CheckOutcome['status'] | CheckComparison['verdict']

const LOOKS: Record<State, [Tone, LucideIcon]> = {
  passed: ['success', Check],
  failed: ['danger', X],
  unsteady: ['warning', Shuffle],
  error: ['warning', CircleAlert],
  fixes: ['success', Check],
  breaks: ['danger', X],
  passes: ['neutral', Check],
  fails: ['neutral', X],
}

export function StateBadge({ state }: { state: State }): ReactNode {
  const { t } = useTranslation()
  const [tone, icon] = LOOKS[state]
  return (
    <Badge tone={tone} icon={icon}>
      {t(`evidence.states.${state}`)}
    </Badge>
  )
}

/** What a check asks for, and once it has run, whether it got it. */
export function Findings({ findings }: { findings: (Omit<Finding, 'met'> & { met?: boolean })[] }): ReactNode {
  const { t } = useTranslation()
  return (
    <ul className={styles.findings}>
      {findings.map(({ kind, expected, met, reason }, index) => {
        const state = met ? 'passed' : 'failed'
        const [tone, Icon] = met === undefined ? ['neutral', Minus] : LOOKS[state]
        return (
          <li key={index} data-tone={tone}>
            <Icon size={14} aria-label={met === undefined ? undefined : t(`evidence.states.${state}`)} />
            <div>
              {t(`evidence.finding.${kind}`, { expected })}
              {kind === 'judge' && (
                <small>{reason ? t('evidence.finding.judged', { reason }) : t('evidence.finding.modelJudged')}</small>
              )}
            </div>
          </li>
        )
      })}
    </ul>
  )
}

export function OutcomeColumn({ title, outcome }: { title: string; outcome: CheckOutcome }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  return (
    <Column title={title} aside={<StateBadge state={outcome.status} />}>
      {outcome.error && <Banner tone="warning">{say(outcome.error)}</Banner>}
      {outcome.status === 'unsteady' && <Banner tone="warning">{t('evidence.checks.unsteady')}</Banner>}
      {outcome.trial && <TrialView trial={outcome.trial} />}
      {outcome.findings.length > 0 && <Findings findings={outcome.findings} />}
    </Column>
  )
}

export function RunProgress({ label, run }: { label: string; run: Run<unknown> }): ReactNode {
  const { t } = useTranslation()
  return (
    <Row gap={12}>
      <Stack gap={6} className={styles.fill}>
        <span className="truncate" role="status">
          {label}
        </span>
        <ProgressBar label={label} value={run.progress?.done ?? 0} max={run.progress?.total || 1} />
      </Stack>
      <Button onClick={run.cancel}>{t('common.stop')}</Button>
    </Row>
  )
}
