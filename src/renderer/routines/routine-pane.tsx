import { Pause, Pencil, Play, Power, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { FileChange } from '../../shared/contract/agents.ts'
import type { Routine } from '../../shared/contract/routines.ts'
import { visibleLines } from '../../shared/hidden-characters.ts'
import { openReview } from '../agent/review/open-review.tsx'
import { api } from '../lib/api.ts'
import { translator } from '../lib/language.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { confirm } from '../ui/ask.tsx'
import { Button } from '../ui/button.tsx'
import { editText } from '../ui/editor-dialog.tsx'
import { Card, Page, PaneHeader, Section } from '../ui/layout.tsx'
import { Rows } from '../ui/lists.tsx'
import { Menu } from '../ui/menu.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'
import { ROUTINE_EVENTS } from './events.ts'
import { Facts } from './facts.tsx'
import styles from './routines.module.css'
import { RunQuestion, RunRow } from './run-row.tsx'

async function review(agentId: string, change: FileChange, baseCommit?: string): Promise<boolean> {
  const { id } = await api.agents.propose({ agentId, changes: [change], baseCommit })
  return openReview(id, { transient: true })
}

async function edit({ agentId, name, path }: Routine): Promise<void> {
  const { text = '', commit } = await api.agents.file({ agentId, path })
  const save = (content: string): Promise<boolean> => review(agentId, { path, content }, commit)
  const title = translator.t('routines.screen.editTitle', { name })
  await editText({ title, label: path, path, initial: text, save })
}

async function turnOn({ agentId, name, hash, state, plan }: Routine): Promise<void> {
  const { t } = translator
  const warning = {
    title: t('routines.screen.turnOnTitle', { name }),
    body: t('routines.screen.turnOnBody'),
    action: t('routines.screen.turnOn'),
  }
  if (state === 'off' && plan?.prompt && !(await confirm(warning))) return
  await api.routines.turnOn({ agentId, name, hash })
}

export function RoutinePane({ routine }: { routine: Routine }): ReactNode {
  const { t } = useTranslation()
  const { agentId, name, path, hash, state, plan, next, problem } = routine
  const { data: runs } = useQuery(api.routines.runs, { agentId, name }, ROUTINE_EVENTS)
  const isOn = state === 'on'
  const isRunning = runs?.some(({ outcome }) => outcome === 'running')
  return (
    <>
      <PaneHeader title={name}>
        {plan && state !== 'off' && (
          <Button
            icon={Play}
            busy={isRunning}
            onClick={() => attempt(() => api.routines.start({ agentId, name, hash }))}
          >
            {t('routines.screen.runNow')}
          </Button>
        )}
        {['on', 'off', 'paused', 'failing'].includes(state) && (
          <Button
            variant={isOn ? 'default' : 'primary'}
            icon={isOn ? Pause : Power}
            onClick={() => attempt<unknown>(() => (isOn ? api.routines.pause({ agentId, name }) : turnOn(routine)))}
          >
            {t(`routines.screen.${isOn ? 'pause' : state === 'off' ? 'turnOn' : 'resume'}`)}
          </Button>
        )}
        <Menu
          items={[
            { label: `${t('common.edit')}…`, icon: Pencil, onSelect: () => attempt(() => edit(routine)) },
            {
              label: `${t('common.delete')}…`,
              icon: Trash2,
              danger: true,
              onSelect: () => attempt(() => review(agentId, { path, delete: true })),
            },
          ]}
        />
      </PaneHeader>
      <Page>
        <FailureBanner failure={problem} />
        {(state === 'off' || state === 'failing') && <Banner tone="warning">{t(`routines.screen.${state}`)}</Banner>}
        {runs?.map((run) => (
          <RunQuestion key={run.id} run={run} />
        ))}
        {plan && (
          <Card className={styles.plan}>
            <p>{visibleLines(plan.prompt ?? plan.remind ?? '')}</p>
            <Facts routine={{ plan, next: state === 'on' || state === 'off' ? next : [] }} />
          </Card>
        )}
        <Section title={t('routines.screen.runs')}>
          <Rows empty={t('routines.screen.noRuns')}>
            {runs?.map((run) => (
              <RunRow key={run.id} run={run} />
            ))}
          </Rows>
        </Section>
      </Page>
    </>
  )
}
