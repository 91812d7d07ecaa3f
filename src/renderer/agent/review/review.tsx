import { Pencil } from 'lucide-react'
import { type ReactNode, type Ref, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { confirmDiscard } from '../../ui/ask.tsx'
import { Button } from '../../ui/button.tsx'
import { Spacer } from '../../ui/layout.tsx'
import { Banner, FailureBanner, Loading } from '../../ui/status.tsx'
import { AGENT_EVENTS } from '../events.ts'
import { ConflictResolver } from './conflict-resolver.tsx'
import { Decision } from './decision.tsx'
import { hasEdits, setEdits, submitEdits, useEdits } from './edits.ts'
import { editablePaths, ProposalEditor } from './proposal-editor.tsx'
import styles from './review.module.css'
import { ReviewTabs } from './review-tabs.tsx'
import { Summary } from './summary.tsx'

interface Parts {
  title: string
  body: ReactNode
  footer: ReactNode
  /** Closes the review, asking first if edits would be lost. */
  leave(): unknown
}

export interface ReviewProps {
  id: string
  transient?: boolean
  onClose?(): void
  /** An edit of a proposal that was decided meanwhile has become this new one. */
  onReplaced(id: string): void
  /** Given the explanation, which is where the focus belongs at first: never on Apply. */
  start?: Ref<HTMLDivElement>
  /** Puts the parts in a dialog or a pane. */
  children(parts: Parts): ReactNode
}

/** The one place where a change is read, edited and decided. */
export function Review({ id, transient, onClose, onReplaced, start, children }: ReviewProps): ReactNode {
  const { t } = useTranslation()
  const { data: proposal, failure, reload } = useQuery(api.agents.proposal, { id }, AGENT_EVENTS)
  const action = useAction()
  const kept = useEdits((all) => all[id])
  const edits = proposal?.status === 'pending' || hasEdits(kept) ? kept : undefined
  /** The content that the reader opened, wrote or has read again, and the content whose diff is on screen. */
  const [known, setKnown] = useState<string[]>([])
  const acknowledge = ({ hash }: Proposal): void => setKnown([...known, hash])
  const [shownHash, setShownHash] = useState<string>()
  if (proposal && known.length === 0) acknowledge(proposal)

  async function leave(): Promise<void> {
    if (!onClose || (hasEdits(edits) && !(await confirmDiscard()))) return
    setEdits(id, undefined)
    onClose()
  }
  if (!proposal) {
    if (!failure) return onClose ? null : <Loading />
    return children({
      title: t('agent.card.pending'),
      body: <FailureBanner failure={failure} />,
      footer: null,
      leave,
    })
  }

  function acceptEdit(edited: Proposal): void {
    acknowledge(edited)
    setEdits(id, undefined)
    if (edited.id === id) reload()
    else onReplaced(edited.id)
  }
  const saveEdits = (): Promise<void> =>
    action.run(async () => acceptEdit(edits && hasEdits(edits) ? await submitEdits(id, edits) : proposal))

  const { kind, intent } = proposal
  const title = transient && (kind === 'rollback' || kind === 'undo') ? t(`agent.review.title.${kind}`) : intent
  const isPending = proposal.status === 'pending'
  const conflict = isPending && proposal.changes.find((file) => file.conflict)
  const hasMoved = isPending && !known.includes(proposal.hash) && proposal.hash === shownHash
  const work = edits ? (
    <ProposalEditor proposal={proposal} edits={edits} onChange={(next) => setEdits(id, next)} onSave={saveEdits} />
  ) : conflict ? (
    <ConflictResolver key={proposal.hash} proposal={proposal} path={conflict.path} onResolved={acceptEdit} />
  ) : (
    <ReviewTabs key={proposal.hash} proposal={proposal} onShown={setShownHash} />
  )
  const body = (
    <>
      <FailureBanner failure={action.failure} />
      {hasMoved && (
        <Banner
          tone="warning"
          action={
            <Button small onClick={() => acknowledge(proposal)}>
              {t('agent.review.readAgain')}
            </Button>
          }
        >
          {t('agent.review.moved')}
        </Banner>
      )}
      {!isPending && <Banner>{t(edits ? 'agent.review.decidedMeanwhile' : `agent.card.${proposal.status}`)}</Banner>}
      <div className={styles.review}>
        <div className={styles.columns}>
          <Summary ref={start} proposal={proposal} heading={title === intent ? undefined : intent} onLeave={leave} />
          <div className={styles.work}>{work}</div>
        </div>
      </div>
    </>
  )
  const footer = edits ? (
    <>
      <Button onClick={() => setEdits(id, undefined)}>{t('agent.review.discardEdits')}</Button>
      <Button variant="primary" busy={action.busy} onClick={saveEdits}>
        {t('agent.review.reviewEdits')}
      </Button>
    </>
  ) : (
    <>
      {isPending && !conflict && editablePaths(proposal).length > 0 && (
        <Button icon={Pencil} onClick={() => setEdits(id, {})}>
          {t('common.edit')}
        </Button>
      )}
      <Spacer />
      <Decision
        key={proposal.hash}
        proposal={proposal}
        wasRead={known.includes(proposal.hash) && proposal.hash === shownHash}
        transient={transient}
        action={action}
        onSettled={reload}
        onClose={onClose}
      />
    </>
  )
  return children({ title, body, footer, leave })
}
