import { Inbox } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { useShallow } from 'zustand/react/shallow'
import type { Proposal } from '../../shared/contract/agents.ts'
import type { TurnChanges } from '../../shared/contract/checkpoints.ts'
import { WaitingTurnPane, WaitingTurnRow } from '../changes/waiting-turn.tsx'
import { api } from '../lib/api.ts'
import { usePlace } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { PaneHeader } from '../ui/layout.tsx'
import { ListBox } from '../ui/list-box.tsx'
import { RowText } from '../ui/lists.tsx'
import { EmptyState } from '../ui/status.tsx'
import styles from './agent.module.css'
import { AGENT_EVENTS } from './events.ts'
import { Byline, RiskBadge } from './labels.tsx'
import { show, type TabProps } from './place.ts'
import { hasEdits, useEdits } from './review/edits.ts'
import { Review } from './review/review.tsx'

interface Proposals {
  all: (Proposal | TurnChanges)[]
  selected: Proposal | TurnChanges | undefined
  groupOf(proposal: Proposal): 'label' | 'edited' | 'discarded'
}

/** Those that still exist. */
async function findProposals(ids: string[]): Promise<Proposal[]> {
  const found = await Promise.allSettled(ids.map((id) => api.agents.proposal({ id })))
  return found.flatMap((one) => (one.status === 'fulfilled' ? one.value : []))
}

function useProposals({ agent, pending = [], turns }: TabProps): Proposals {
  const { proposalId } = usePlace('agent')
  const { data: discarded = [] } = useQuery(api.agents.discarded, { agentId: agent.id }, AGENT_EVENTS)
  const editedIds = useEdits(useShallow((edits) => Object.keys(edits).filter((id) => hasEdits(edits[id]))))
  // One that was decided while it was being edited stays in the list, or the edit could not be reached.
  const edited = (useQuery(findProposals, editedIds, AGENT_EVENTS).data ?? []).filter(
    ({ id, agentId }) => agentId === agent.id && editedIds.includes(id),
  )
  const byId = Map.groupBy([...pending, ...turns, ...edited, ...discarded], ({ id }) => id)
  const all = [...byId.values()].flatMap(([first]) => first ?? [])
  return {
    all,
    selected: all.find(({ id }) => id === proposalId) ?? pending[0] ?? turns[0] ?? edited[0],
    groupOf: ({ id, status }) => (status === 'pending' ? 'label' : editedIds.includes(id) ? 'edited' : 'discarded'),
  }
}

export function WaitingList(props: TabProps): ReactNode {
  const { t } = useTranslation()
  const { all, selected, groupOf } = useProposals(props)
  if (all.length === 0) return null
  return (
    <ListBox
      label={t('agent.waiting.label')}
      items={all}
      keyOf={({ id }) => id}
      selected={selected?.id}
      onSelect={({ id }) => show({ proposalId: id })}
      groupOf={(item) => t('counts' in item ? 'checkpoints.review.group' : `agent.waiting.${groupOf(item)}`)}
    >
      {(proposal) =>
        'counts' in proposal ? (
          <WaitingTurnRow turn={proposal} />
        ) : (
          <>
            <RowText title={proposal.intent}>
              <Byline of={proposal} />
            </RowText>
            {proposal.status === 'pending' && <RiskBadge risk={proposal.risk} />}
          </>
        )
      }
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
  if ('counts' in selected) return <WaitingTurnPane key={selected.id} turn={selected} />
  return (
    <Review key={selected.id} id={selected.id} onReplaced={(id) => show({ proposalId: id })}>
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
