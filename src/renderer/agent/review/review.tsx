import { Pencil } from 'lucide-react'
import { type ReactNode, type Ref, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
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
import { editablePaths, ProposalEditor } from './proposal-editor.tsx'
import styles from './review.module.css'
import { ReviewTabs } from './review-tabs.tsx'
import { Summary } from './summary.tsx'

/** Texts by path. */
type Edits = Record<string, string>

/** By proposal, while it is being edited. They outlive a look at another proposal or screen. */
const useEdits = create<Record<string, Edits | undefined>>(() => ({}))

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
  /** Given the explanation, which is where the focus belongs at first: never on Apply. */
  start?: Ref<HTMLDivElement>
  /** Puts the parts in a dialog or a pane. */
  children(parts: Parts): ReactNode
}

/** The one place where a change is read, edited and decided. */
export function Review({ id, transient, onClose, start, children }: ReviewProps): ReactNode {
  const { t } = useTranslation()
  const { data: proposal, failure, reload } = useQuery(api.agents.proposal, { id }, AGENT_EVENTS)
  const action = useAction()
  const kept = useEdits((all) => all[id])
  const edits = proposal?.status === 'pending' ? kept : undefined
  const setEdits = (next: Edits | undefined): void => useEdits.setState({ [id]: next })
  /** The content that the reader opened, wrote or has read again, and the content whose diff is on screen. */
  const [known, setKnown] = useState<string[]>([])
  const acknowledge = ({ hash }: Proposal): void => setKnown([...known, hash])
  const [shownHash, setShownHash] = useState<string>()
  if (proposal && known.length === 0) acknowledge(proposal)

  async function leave(): Promise<void> {
    const hasEdits = Object.keys(edits ?? {}).length > 0
    if (!onClose || (hasEdits && !(await confirmDiscard()))) return
    setEdits(undefined)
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
    setEdits(undefined)
    reload()
  }
  const saveEdits = (): Promise<void> =>
    action.run(async () => {
      const changes = Object.entries(edits ?? {}).map(([path, content]) => ({ path, content }))
      acceptEdit(changes.length > 0 ? await api.agents.editProposal({ id, changes }) : proposal)
    })

  const { kind, intent } = proposal
  const title = transient && (kind === 'rollback' || kind === 'undo') ? t(`agent.review.title.${kind}`) : intent
  const isPending = proposal.status === 'pending'
  const conflict = isPending && proposal.changes.find((file) => file.conflict)
  const hasMoved = isPending && !known.includes(proposal.hash) && proposal.hash === shownHash
  const work = edits ? (
    <ProposalEditor proposal={proposal} edits={edits} onChange={setEdits} onSave={saveEdits} />
  ) : conflict ? (
    <ConflictResolver key={proposal.hash} proposalId={id} path={conflict.path} onResolved={acceptEdit} />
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
      {!isPending && <Banner>{t(`agent.card.${proposal.status}`)}</Banner>}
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
      <Button onClick={() => setEdits(undefined)}>{t('agent.review.discardEdits')}</Button>
      <Button variant="primary" busy={action.busy} onClick={saveEdits}>
        {t('agent.review.reviewEdits')}
      </Button>
    </>
  ) : (
    <>
      {isPending && !conflict && editablePaths(proposal).length > 0 && (
        <Button icon={Pencil} onClick={() => setEdits({})}>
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
