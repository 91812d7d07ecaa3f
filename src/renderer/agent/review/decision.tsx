import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import type { Action } from '../../lib/use-action.ts'
import { Button } from '../../ui/button.tsx'
import { Checkbox } from '../../ui/inputs.tsx'
import { offerUndo } from '../use-undo-toast.ts'
import { canApply } from './can-apply.ts'

interface DecisionProps {
  proposal: Proposal
  /** Whether this very content is what the reader has before them. */
  wasRead: boolean
  transient: boolean | undefined
  action: Action
  onSettled(): void
  onClose: (() => void) | undefined
}

/**
 * The buttons that decide a proposal. High risk takes a tick first. The second half of a double click is ignored,
 * since it would land on the next proposal in the list.
 */
export function Decision({ proposal, wasRead, transient, action, onSettled, onClose }: DecisionProps): ReactNode {
  const { t } = useTranslation()
  const { id, hash, kind, risk, status } = proposal
  const [understood, setUnderstood] = useState(false)
  const decide = (work: () => Promise<unknown>): Promise<void> =>
    action.run(() =>
      work()
        .then(() => onClose?.())
        .finally(onSettled),
    )

  async function apply(): Promise<void> {
    const { agentId, commit } = await api.agents.apply({ id, hash, confirmHighRisk: understood })
    // In a list, the next proposal takes this one's place, and nothing else would say what happened.
    if (!onClose && commit) offerUndo(t('agent.card.applied'), { agentId, commit }, risk !== 'high')
  }

  if (status !== 'pending') {
    return (
      <>
        {status === 'rejected' && (
          <Button onClick={() => action.run(() => api.agents.recover({ id }))}>{t('agent.waiting.recover')}</Button>
        )}
        {onClose && <Button onClick={onClose}>{t('common.close')}</Button>}
      </>
    )
  }
  const isHigh = risk === 'high'
  return (
    <>
      {isHigh && canApply(proposal) && (
        <Checkbox label={t('agent.review.understand')} value={understood} onChange={setUnderstood} />
      )}
      {transient ? (
        <Button onClick={onClose}>{t('common.cancel')}</Button>
      ) : (
        <Button onClick={() => decide(() => api.agents.reject({ id, hash }))}>
          {t(kind === 'outside' ? 'common.discard' : 'agent.review.reject')}
        </Button>
      )}
      <Button
        variant={isHigh ? 'danger' : 'primary'}
        busy={action.busy}
        disabled={!wasRead || !canApply(proposal) || (isHigh && !understood)}
        onClick={() => decide(apply)}
      >
        {t(`agent.review.apply.${kind}`)}
      </Button>
    </>
  )
}
