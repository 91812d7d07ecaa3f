import { Inbox } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../shared/contract/agents.ts'
import { api } from '../lib/api.ts'
import { usePlace } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { PaneHeader } from '../ui/layout.tsx'
import { ListBox } from '../ui/list-box.tsx'
import { EmptyState } from '../ui/status.tsx'
import styles from './agent.module.css'
import { AGENT_EVENTS } from './events.ts'
import { Byline, RiskBadge } from './labels.tsx'
import { show, type TabProps } from './place.ts'
import { Review } from './review/review.tsx'

function useProposals({ agent, pending = [] }: TabProps): { all: Proposal[]; selected: Proposal | undefined } {
  const { proposalId } = usePlace('agent')
  const { data: discarded = [] } = useQuery(api.agents.discarded, { agentId: agent.id }, AGENT_EVENTS)
  // A rollback that was called off holds nothing that the history does not.
  const worthKeeping = discarded.filter(({ id, undoes }) => !undoes && !pending.some((other) => other.id === id))
  const all = [...pending, ...worthKeeping]
  return { all, selected: all.find(({ id }) => id === proposalId) ?? pending[0] }
}

export function WaitingList(props: TabProps): ReactNode {
  const { t } = useTranslation()
  const { all, selected } = useProposals(props)
  if (all.length === 0) return null
  return (
    <ListBox
      label={t('agent.waiting.label')}
      items={all}
      keyOf={({ id }) => id}
      selected={selected?.id}
      onSelect={({ id }) => show({ proposalId: id })}
      groupOf={({ status }) => t(status === 'pending' ? 'agent.waiting.label' : 'agent.waiting.discarded')}
    >
      {(proposal) => (
        <>
          <div className={styles.twoLines}>
            <span className="truncate">{proposal.intent}</span>
            <Byline of={proposal} />
          </div>
          {proposal.status === 'pending' && <RiskBadge risk={proposal.risk} />}
        </>
      )}
    </ListBox>
  )
}

export function WaitingPane(props: TabProps): ReactNode {
  const { t } = useTranslation()
  const { selected } = useProposals(props)
  if (!props.pending) return null
  if (!selected) {
    return (
      <EmptyState icon={Inbox} title={t('agent.waiting.empty')}>
        {t('agent.waiting.emptyHint')}
      </EmptyState>
    )
  }
  return (
    <Review key={selected.id} id={selected.id}>
      {({ title, body, footer }) => (
        <>
          <PaneHeader title={<span title={title}>{title}</span>} />
          <div className={styles.pane}>{body}</div>
          <div className={styles.footer}>{footer}</div>
        </>
      )}
    </Review>
  )
}
