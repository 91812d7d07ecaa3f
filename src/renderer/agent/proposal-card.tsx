import { CircleCheck, CircleSlash, GraduationCap, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../shared/contract/agents.ts'
import { api } from '../lib/api.ts'
import { go } from '../lib/navigation.ts'
import { useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { ProposedRoutines, proposesRoutines } from '../routines/in-review.ts'
import { Button } from '../ui/button.tsx'
import { LineCounts } from '../ui/diff/line-counts.tsx'
import { Row, Spacer } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'
import { ChangesView } from './changes-view.tsx'
import { AGENT_EVENTS } from './events.ts'
import { RiskBadge } from './labels.tsx'
import styles from './proposal-card.module.css'
import { RestoreAgent } from './restore-agent.tsx'
import { canApply } from './review/can-apply.ts'
import { openReview } from './review/open-review.tsx'
import { undoNow } from './take-back.ts'

const ICONS = {
  pending: GraduationCap,
  applied: CircleCheck,
  rejected: CircleSlash,
  obsolete: CircleCheck,
  undone: Undo2,
}
const TONES = { pending: 'accent', applied: 'success', rejected: 'neutral', obsolete: 'neutral', undone: 'neutral' }
/** One click approves only what the card itself can show. */
const MAX_FILES_ON_CARD = 50

/** A proposal in the flow of a chat, which becomes its receipt once applied. */
export function ProposalCard({ proposalId }: { proposalId: string }): ReactNode {
  const { t } = useTranslation()
  const { data: proposal, failure } = useQuery(api.agents.proposal, { id: proposalId }, AGENT_EVENTS)
  if (!proposal) return <FailureBanner failure={failure} action={<RestoreAgent failure={failure} />} />
  const state = proposal.undone ? 'undone' : proposal.status
  const Icon = ICONS[state]
  return (
    <div className={styles.card} role="group" aria-label={t(`agent.card.${state}`)} data-tone={TONES[state]}>
      <Icon size={16} aria-hidden />
      <div className={styles.content}>
        <Row>
          <span className={styles.state}>{t(`agent.card.${state}`)}</span>
          <Spacer />
          {state === 'pending' && <RiskBadge risk={proposal.risk} />}
        </Row>
        <p className={styles.intent}>{proposal.intent}</p>
        {state === 'pending' ? <Decision proposal={proposal} /> : <Outcome proposal={proposal} />}
      </div>
    </div>
  )
}

function Decision({ proposal }: { proposal: Proposal }): ReactNode {
  const { t } = useTranslation()
  const { id, hash, risk, files, analysis } = proposal
  const [shownHash, setShownHash] = useState<string>()
  const { run, busy, failure } = useAction()
  const oneClick =
    risk === 'low' && canApply(proposal) && analysis.warnings.length === 0 && files.length <= MAX_FILES_ON_CARD
  return (
    <>
      {proposesRoutines(proposal) && <ProposedRoutines proposal={proposal} />}
      {oneClick && (
        <ChangesView
          inline
          id={hash}
          paths={files}
          load={(path) => api.agents.proposalFile({ id, path })}
          onShown={setShownHash}
        />
      )}
      <FailureBanner failure={failure} />
      <Row className={styles.actions}>
        {oneClick ? <Spacer /> : <Files proposal={proposal} />}
        <Button small variant="quiet" onClick={() => run(() => api.agents.reject({ id }))}>
          {t('common.cancel')}
        </Button>
        <Button small variant={oneClick ? 'default' : 'primary'} onClick={() => openReview(id)}>
          {t('agent.card.review')}
        </Button>
        {oneClick && (
          <Button
            small
            variant="primary"
            busy={busy}
            disabled={shownHash !== hash}
            onClick={() => run(() => api.agents.apply({ id, hash }))}
          >
            {t('common.apply')}
          </Button>
        )}
      </Row>
    </>
  )
}

function Outcome({ proposal }: { proposal: Proposal }): ReactNode {
  const { t } = useTranslation()
  const { id, agentId, commit, status, undone } = proposal
  const { run, busy, failure } = useAction()
  return (
    <>
      <FailureBanner failure={failure} />
      <Row className={styles.actions}>
        <Files proposal={proposal} />
        {status === 'rejected' && (
          <Button small variant="quiet" busy={busy} onClick={() => run(() => api.agents.recover({ id }))}>
            {t('agent.waiting.recover')}
          </Button>
        )}
        {commit && (
          <>
            <Button small variant="quiet" onClick={() => go('agent', { agentId, tab: 'history', commit })}>
              {t('agent.card.inHistory')}
            </Button>
            {!undone && (
              <Button
                small
                icon={Undo2}
                busy={busy}
                onClick={() => run(() => undoNow({ agentId, commit }, { tookOneClick: proposal.risk === 'low' }))}
              >
                {t('common.undo')}
              </Button>
            )}
          </>
        )}
      </Row>
    </>
  )
}

function Files({ proposal: { files, diff_metadata } }: { proposal: Proposal }): ReactNode {
  const { t } = useTranslation()
  return (
    <Row className={styles.files}>
      <span className="truncate">
        {files.length > 2 ? t('agent.diff.files', { count: files.length }) : files.join(', ')}
      </span>
      <LineCounts added={diff_metadata.lines_added} removed={diff_metadata.lines_removed} />
    </Row>
  )
}
