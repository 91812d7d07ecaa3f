import { GraduationCap } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { AGENT_EVENTS } from '../../agent/events.ts'
import { openReview } from '../../agent/review/open-review.tsx'
import { api } from '../../lib/api.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import styles from './transcript.module.css'

/** Stands in for a proposal's card that has scrolled out of view, for as long as it waits. */
export function WaitingProposal({ id }: { id: string }): ReactNode {
  const { t } = useTranslation()
  const proposal = useQuery(api.agents.proposal, { id }, AGENT_EVENTS).data
  return (
    proposal?.status === 'pending' && (
      <Button className={styles.waiting} icon={GraduationCap} onClick={() => openReview(proposal.id)}>
        <span className="truncate">{t('chat.waitingProposal', { intent: proposal.intent })}</span>
      </Button>
    )
  )
}
