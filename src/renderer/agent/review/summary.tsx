import { type ReactNode, type Ref } from 'react'
import { useTranslation } from 'react-i18next'
import type { Advice, Proposal } from '../../../shared/contract/agents.ts'
import type { Phrase } from '../../../shared/i18n/phrase.ts'
import { useSay } from '../../lib/language.ts'
import { ProposedRoutines, proposesRoutines } from '../../routines/in-review.ts'
import { Row } from '../../ui/layout.tsx'
import { Banner, Spinner } from '../../ui/status.tsx'
import { Byline, ChatLink, RiskBadge } from '../labels.tsx'
import styles from './review.module.css'

interface SummaryProps {
  ref: Ref<HTMLDivElement> | undefined
  proposal: Proposal
  heading?: string
  onLeave(): void
}

/** What the app has worked out about a change, the gravest first. */
export function Summary({ ref, proposal, heading, onLeave }: SummaryProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { analysis, undoes, impact, risk, kind, onDisk, status } = proposal
  const listOf = (phrases: Phrase[]): ReactNode[] => phrases.map(say)
  // A conflict is explained where it is settled.
  const problems = analysis.problems.filter(({ key }) => key !== 'gate.errors.conflict')
  const more = undoes ? undoes.total - undoes.versions.length : 0
  return (
    <div
      ref={ref}
      className={styles.summary}
      data-grants={proposesRoutines(proposal) || undefined}
      role="group"
      tabIndex={0}
      aria-label={t('agent.review.about')}
    >
      {heading && <strong>{heading}</strong>}
      <Row wrap>
        <RiskBadge risk={risk} />
        <Byline of={proposal} />
      </Row>
      {kind === 'outside' && status === 'pending' && (
        <p>{t(onDisk ? 'agent.review.onDisk' : 'agent.review.setAside')}</p>
      )}
      {problems.map((problem, index) => (
        <Banner key={index} tone="danger">
          {say(problem)}
        </Banner>
      ))}
      {analysis.warnings.map((warning, index) => (
        <Banner key={index} tone="warning">
          {say(warning)}
        </Banner>
      ))}
      {proposesRoutines(proposal) && <ProposedRoutines proposal={proposal} />}
      {undoes && (
        <Points
          title={t('agent.review.undoes', { count: undoes.total })}
          points={[
            ...undoes.versions.map((version) => (
              <>
                {version.summary}
                <br />
                <Byline of={version} />
              </>
            )),
            ...(more > 0 ? [t('agent.review.more', { count: more })] : []),
          ]}
        />
      )}
      <Points title={t(`agent.review.reasons.${risk}`)} points={listOf(analysis.reasons)} />
      <Points title={t('agent.review.effects')} points={listOf(analysis.effects)} />
      {status === 'pending' && <AdviceNote advice={proposal.advice} />}
      {impact && <Points title={t('agent.review.impact')} points={[impact]} />}
      {status === 'pending' && <p className={styles.aside}>{t('agent.review.reversible')}</p>}
      <Row>
        <ChatLink to={proposal} onLeave={onLeave} />
      </Row>
    </div>
  )
}

export function Points({ title, points }: { title: string; points: ReactNode[] }): ReactNode {
  if (points.length === 0) return null
  return (
    <section>
      <h3>{title}</h3>
      <ul>
        {points.map((point, index) => (
          <li key={index}>{point}</li>
        ))}
      </ul>
    </section>
  )
}

function AdviceNote({ advice }: { advice: Advice }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  switch (advice.state) {
    case 'none':
      return null
    case 'waiting':
      return (
        <Row className={styles.aside} gap={6}>
          <Spinner size={12} />
          {t('agent.advice.waiting')}
        </Row>
      )
    case 'unavailable':
      return <p className={styles.aside}>{t('agent.advice.unavailable', { cause: say(advice.cause) })}</p>
    case 'ready':
      if (advice.contradictions.length === 0) return <p className={styles.aside}>{t('agent.advice.none')}</p>
      return advice.contradictions.map(({ rule, explanation }, index) => (
        <Banner key={index} tone="warning">
          <strong>{t('agent.advice.contradicts', { rule })}</strong>
          <p>{explanation}</p>
          <small>{t('agent.advice.opinion')}</small>
        </Banner>
      ))
  }
}
