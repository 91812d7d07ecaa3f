import { History, Play, Square } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal } from '../../shared/contract/agents.ts'
import type { Request, Trial } from '../../shared/contract/evidence.ts'
import { costOf } from '../../shared/evidence-text.ts'
import { api } from '../lib/api.ts'
import { isComposing } from '../lib/keyboard.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { TextArea } from '../ui/inputs.tsx'
import { Row } from '../ui/layout.tsx'
import { Menu } from '../ui/menu.tsx'
import { FailureBanner, Spinner } from '../ui/status.tsx'
import styles from './evidence.module.css'
import { Column, TrialView } from './trial-view.tsx'
import { type Run, useRun } from './use-run.ts'

const MENU_TEXT_LENGTH = 120

/** Runs one request with and without a proposal. */
export function TryPanel({ proposal }: { proposal: Proposal }): ReactNode {
  const { t } = useTranslation()
  const proposalId = proposal.id
  const { data: requests = [] } = useQuery(api.evidence.requests, { proposalId })
  const [chosen = requests[0] ?? '', choose] = useState<Request | string>()
  const sides = { current: useRun<Trial>(), proposed: useRun<Trial>() }
  const text = typeof chosen === 'string' ? chosen : chosen.text
  const askedForIt =
    typeof chosen !== 'string' && chosen.chatId === proposal.chatId && chosen.messageId === proposal.messageId
  const isRunning = Boolean(sides.current.runId ?? sides.proposed.runId)

  function start(): void {
    const request = typeof chosen === 'string' ? chosen : { chatId: chosen.chatId, messageId: chosen.messageId }
    for (const side of ['current', 'proposed'] as const) {
      sides[side].start((runId) => api.evidence.trial({ runId, proposalId, side, request }))
    }
  }
  function stop(): void {
    for (const run of Object.values(sides)) if (run.runId) run.cancel()
  }

  return (
    <>
      <Row gap={6} className={styles.request}>
        <TextArea
          rows={1}
          aria-label={t('evidence.trial.request')}
          placeholder={t('evidence.trial.placeholder')}
          value={text}
          onChange={(event) => choose(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return
            event.preventDefault()
            if (text.trim()) start()
          }}
        />
        {requests.length > 0 && (
          <Menu
            trigger={<IconButton icon={History} label={t('evidence.trial.recent')} />}
            items={requests.map((request) => ({
              label: request.text.slice(0, MENU_TEXT_LENGTH),
              checked: request === chosen,
              onSelect: () => choose(request),
            }))}
          />
        )}
        <Button
          icon={isRunning ? Square : Play}
          disabled={!isRunning && !text.trim()}
          onClick={isRunning ? stop : start}
        >
          {t(isRunning ? 'common.stop' : 'evidence.trial.run')}
        </Button>
      </Row>
      {askedForIt && <small className="muted">{t('evidence.trial.origin')}</small>}
      <div className={`${styles.sides} ${styles.fill}`}>
        <Answer title={t('evidence.sides.current')} run={sides.current} />
        <Answer title={t('evidence.sides.proposed')} run={sides.proposed} />
      </div>
      <small className="muted">{t('evidence.trial.harmless')}</small>
    </>
  )
}

function Answer({ title, run: { runId, value, trial, failure } }: { title: string; run: Run<Trial> }): ReactNode {
  const { t } = useTranslation()
  const shown = value ?? trial
  return (
    <Column
      title={title}
      aside={runId ? <Spinner /> : value && <small className="muted">{costOf(t, [value.usage])}</small>}
    >
      {shown && <TrialView trial={shown} streaming={!value} />}
      <FailureBanner failure={failure} />
      {!runId && !shown && !failure && <p className="muted">{t('evidence.trial.notYet')}</p>}
    </Column>
  )
}
