import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { DEFAULT_AGENT } from '../../shared/contract/names.ts'
import { type AgentContents, IMPORT_PARTS, type LeftBehind } from '../../shared/contract/importing.ts'
import { statusAfterReview } from '../agent/review/open-review.tsx'
import { api } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Select } from '../ui/inputs.tsx'
import { Card } from '../ui/layout.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'
import styles from './importing.module.css'
import { LeftBehindList } from './left-behind.tsx'
import { PartRow } from './part-row.tsx'

const NEW_AGENT = ''

interface Outcome {
  isApplied: boolean
  leftBehind: LeftBehind[]
}

export default function AgentDialog({ contents, onClose }: { contents: AgentContents; onClose(): void }): ReactNode {
  const { t } = useTranslation()
  const { product, source, name, items } = contents
  const agents = useQuery(api.agents.list, undefined).data ?? []
  const [into, setInto] = useState<string>(DEFAULT_AGENT)
  const [chosen, setChosen] = useState<ReadonlySet<string>>(
    () => new Set(items.filter(({ caution }) => !caution).map(({ id }) => id)),
  )
  const [outcome, setOutcome] = useState<Outcome>()
  const { run, busy, failure } = useAction()

  async function review(): Promise<void> {
    const agentId = into || (await api.agents.create({ name })).id
    let isApplied = false
    try {
      const { proposalId, leftBehind } = await api.importing.propose({ source, agentId, items: [...chosen] })
      isApplied = proposalId !== undefined && (await statusAfterReview(proposalId, { transient: true })) === 'applied'
      if (isApplied || !proposalId) setOutcome({ isApplied, leftBehind })
    } finally {
      if (into === NEW_AGENT && !isApplied) await api.agents.delete({ agentId })
    }
  }

  const title = t('importing.intent', { product })
  if (outcome || items.length === 0) {
    const leftBehind = [...(outcome?.leftBehind ?? []), ...contents.leftBehind]
    const hasRoutines = items.some(({ id, part }) => part === 'schedules' && chosen.has(id))
    const done = (
      <Button variant="primary" onClick={onClose}>
        {t('importing.done')}
      </Button>
    )
    return (
      <Dialog key="outcome" size="medium" title={title} footer={done} onClose={onClose}>
        <Banner tone={outcome?.isApplied ? 'success' : 'neutral'}>
          {t(`importing.agents.${outcome?.isApplied ? 'applied' : 'nothingNew'}`)}
        </Banner>
        {outcome?.isApplied && hasRoutines && <Banner>{t('importing.agents.routinesOff')}</Banner>}
        {leftBehind.length > 0 && <h3>{t('importing.agents.staysBehind', { count: leftBehind.length })}</h3>}
        <LeftBehindList entries={leftBehind} />
      </Dialog>
    )
  }

  const footer = (
    <>
      <Button onClick={onClose}>{t('common.cancel')}</Button>
      <Button variant="primary" busy={busy} disabled={chosen.size === 0} onClick={() => run(review)}>
        {t('importing.agents.review')}
      </Button>
    </>
  )
  const parts = Map.groupBy(items, ({ part }) => part)
  const destinations = [
    ...agents.map((agent) => ({ value: agent.id, label: agent.name })),
    { value: NEW_AGENT, label: t('importing.agents.newAgent', { name }) },
  ]
  return (
    <Dialog size="medium" title={title} footer={footer} onClose={onClose}>
      <FailureBanner failure={failure} />
      <p className={`${styles.path} muted`}>{source}</p>
      <Card className={styles.parts}>
        {IMPORT_PARTS.filter((part) => parts.has(part)).map((part) => (
          <PartRow key={part} part={part} items={parts.get(part) ?? []} chosen={chosen} onChoose={setChosen} />
        ))}
      </Card>
      <Field label={t('importing.into')} hint={parts.has('servers') && t('importing.agents.intoHint')}>
        <Select label={t('importing.into')} value={into} options={destinations} onChange={setInto} />
      </Field>
      {contents.leftBehind.length > 0 && (
        <details className={styles.more}>
          <summary>{t('importing.agents.staysBehind', { count: contents.leftBehind.length })}</summary>
          <LeftBehindList entries={contents.leftBehind} />
        </details>
      )}
    </Dialog>
  )
}
