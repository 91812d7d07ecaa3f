import { type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Row } from '../../ui/layout.tsx'
import { Banner, FailureBanner } from '../../ui/status.tsx'
import { type Choice, conflictsOf, resolve } from '../../../shared/conflicts.ts'
import styles from './review.module.css'

interface ConflictResolverProps {
  proposal: Proposal
  path: string
  onResolved(proposal: Proposal): void
}

/** Asks, place by place, which of two texts to keep. */
export function ConflictResolver({ proposal: { id, undoes }, path, onResolved }: ConflictResolverProps): ReactNode {
  const { t } = useTranslation()
  const group = useId()
  const { data: file, failure } = useQuery(api.agents.proposalFile, { id, path })
  const [choices, setChoices] = useState<Record<number, Choice>>({})
  const action = useAction()
  if (!file) return <FailureBanner failure={failure} />

  const sizeOf = (bytes: number, isMissing: boolean): string | undefined =>
    isMissing ? undefined : t('agent.conflict.bytes', { bytes })
  const conflicts = file.binary
    ? [
        {
          current: sizeOf(file.beforeBytes, file.status === 'added'),
          proposed: sizeOf(file.afterBytes, file.status === 'deleted'),
        },
      ]
    : conflictsOf(file)
  const chosen = conflicts.map((_, index) => choices[index])
  const submit = async (): Promise<void> => {
    const edit = file.binary
      ? { changes: [], sides: { [path]: chosen[0] === 'proposed' ? 'proposed' : 'current' } as const }
      : { changes: [resolve(file, chosen)], bases: { [path]: file.base } }
    onResolved(await api.agents.editProposal({ id, ...edit }))
  }
  return (
    <>
      <Banner tone="warning">{t(file.binary ? 'agent.conflict.binary' : 'agent.conflict.explain', { path })}</Banner>
      <div className={styles.conflicts}>
        {conflicts.map((conflict, index) => (
          <div key={index} role="radiogroup" aria-label={t('agent.conflict.place', { number: index + 1 })}>
            {(['current', 'proposed', 'both'] as const)
              .filter((choice) => choice !== 'both' || (!file.binary && conflict.current && conflict.proposed))
              .map((choice) => (
                <label key={choice}>
                  <input
                    type="radio"
                    name={`${group}-${index}`}
                    checked={choices[index] === choice}
                    onChange={() => setChoices({ ...choices, [index]: choice })}
                  />
                  {t(`agent.conflict.${choice}`)}
                  {choice !== 'both' && (
                    <pre>
                      {conflict[choice] ||
                        t(conflict[choice] === undefined ? 'agent.conflict.noFile' : 'agent.conflict.noText')}
                    </pre>
                  )}
                </label>
              ))}
          </div>
        ))}
      </div>
      <FailureBanner failure={action.failure} />
      <Row>
        <Button
          variant="primary"
          busy={action.busy}
          disabled={!chosen.every(Boolean)}
          onClick={() => action.run(submit)}
        >
          {t('common.continue')}
        </Button>
        <span className="muted">
          {t('agent.conflict.next')} {!undoes && t('agent.conflict.kept')}
        </span>
      </Row>
    </>
  )
}
