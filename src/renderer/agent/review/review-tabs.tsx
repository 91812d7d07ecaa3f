import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { FileDiff, Proposal } from '../../../shared/contract/agents.ts'
import { ComparePanel } from '../../evidence/compare-panel.tsx'
import { TryPanel } from '../../evidence/try-panel.tsx'
import { api } from '../../lib/api.ts'
import { proposesRoutines, RoutineTrials } from '../../routines/in-review.ts'
import { Segmented } from '../../ui/inputs.tsx'
import { ChangesView } from '../changes-view.tsx'
import { canApply } from './can-apply.ts'
import styles from './review.module.css'

const TABS = ['changes', 'try', 'checks'] as const
/** A change of one file and up to this many lines stays in view while it is tried. */
const GLANCE_LINES = 6

/** What a change says, and what it does. All stay mounted, so that a trial goes on while the diff is read. */
export function ReviewTabs({ proposal, onShown }: { proposal: Proposal; onShown(hash: string): void }): ReactNode {
  const { t } = useTranslation()
  const { id, hash, files, diff_metadata: size } = proposal
  const [tab, setTab] = useState<(typeof TABS)[number]>('changes')
  const canTry = canApply(proposal)
  const isShort = files.length === 1 && size.lines_added + size.lines_removed <= GLANCE_LINES
  const load = (path: string): Promise<FileDiff> => api.agents.proposalFile({ id, path })
  return (
    <>
      {canTry && (
        <Segmented
          className={styles.tabs}
          label={t('agent.tabs.label')}
          value={tab}
          onChange={setTab}
          options={TABS.map((value) => ({ value, label: t(`agent.review.tabs.${value}`) }))}
        />
      )}
      <div className={styles.tab} hidden={canTry && tab !== 'changes'}>
        <ChangesView id={hash} paths={files} load={load} onShown={onShown} />
      </div>
      {canTry && (
        <>
          <div className={styles.tab} hidden={tab !== 'try'}>
            {isShort && tab === 'try' && (
              <div className={styles.glance}>
                <ChangesView inline id={hash} paths={files} load={load} />
              </div>
            )}
            {proposesRoutines(proposal) && <RoutineTrials proposal={proposal} />}
            {files.some((path) => !path.startsWith('routines/')) || !proposesRoutines(proposal) ? (
              <TryPanel proposal={proposal} />
            ) : null}
          </div>
          <div className={styles.tab} hidden={tab !== 'checks'}>
            <ComparePanel proposal={proposal} />
          </div>
        </>
      )}
    </>
  )
}
