import { AlarmClock, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Routine } from '../../shared/contract/routines.ts'
import { outcomeText, zonedTimeText } from '../../shared/routine-text.ts'
import { AGENT_EVENTS } from '../agent/events.ts'
import { api } from '../lib/api.ts'
import { go, usePlace } from '../lib/navigation.ts'
import { startChatWith } from '../lib/start-chat.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { PaneHeader } from '../ui/layout.tsx'
import { ListBox } from '../ui/list-box.tsx'
import { RowText } from '../ui/lists.tsx'
import { SplitView } from '../ui/split-view.tsx'
import { EmptyState, FailureBanner, Loading } from '../ui/status.tsx'
import { ROUTINE_EVENTS } from './events.ts'
import { RoutinePane } from './routine-pane.tsx'
import styles from './routines.module.css'

const GROUPS = ['attention', 'on', 'off', 'finished'] as const

const keyOf = ({ agentId, name }: Routine): string => `${agentId}/${name}`

function groupOf({ state, lastRun }: Routine): (typeof GROUPS)[number] {
  if (lastRun?.isAsking || state === 'failing' || state === 'broken') return 'attention'
  return state === 'paused' ? 'off' : state
}

function inOrder(a: Routine, b: Routine): number {
  const byGroup = GROUPS.indexOf(groupOf(a)) - GROUPS.indexOf(groupOf(b))
  return byGroup || (groupOf(a) === 'on' ? (a.next[0] ?? 0) - (b.next[0] ?? 0) : a.name.localeCompare(b.name))
}

export default function RoutinesScreen(): ReactNode {
  const { t, i18n } = useTranslation()
  const { data, failure } = useQuery(api.routines.list, {}, ROUTINE_EVENTS)
  const { data: agents = [] } = useQuery(api.agents.list, undefined, AGENT_EVENTS)
  const { key } = usePlace('routines')
  const routines = data?.toSorted(inOrder) ?? []
  const selected = routines.find((routine) => keyOf(routine) === key) ?? routines[0]
  const select = (routine: Routine): void => go('routines', { key: keyOf(routine) })

  const ask = (): Promise<unknown> => attempt(() => startChatWith(t('routines.screen.opening')))

  function statusOf({ agentId, state, next: [time], lastRun }: Routine): string {
    const scheduled =
      state === 'on' && time ? zonedTimeText(time, undefined, i18n.language) : t(`routines.states.${state}`)
    const agent = agents.length > 1 && agents.find(({ id }) => id === agentId)?.name
    return [lastRun?.outcome === 'running' ? outcomeText(t, lastRun) : scheduled, agent].filter(Boolean).join(' · ')
  }

  const list = (
    <>
      <PaneHeader title={t('shell.screens.routines')}>
        <IconButton icon={Plus} label={t('routines.screen.new')} onClick={ask} />
      </PaneHeader>
      {selected && (
        <ListBox
          label={t('shell.screens.routines')}
          items={routines}
          keyOf={keyOf}
          selected={keyOf(selected)}
          onSelect={select}
          groupOf={(routine) => t(`routines.screen.groups.${groupOf(routine)}`)}
        >
          {(routine) => <RowText title={routine.name}>{statusOf(routine)}</RowText>}
        </ListBox>
      )}
    </>
  )
  return (
    <SplitView id="routines" list={list}>
      <FailureBanner failure={failure} />
      {!data && !failure && <Loading />}
      {selected && (
        // Acting on a routine may move it down the list, and it must stay in view.
        <div className={styles.pane} onFocus={() => select(selected)}>
          <RoutinePane key={keyOf(selected)} routine={selected} />
        </div>
      )}
      {data?.length === 0 && (
        <EmptyState
          icon={AlarmClock}
          title={t('routines.screen.empty')}
          action={
            <Button variant="primary" icon={Plus} onClick={ask}>
              {t('routines.screen.new')}
            </Button>
          }
        >
          {t('routines.screen.emptyHint')}
        </EmptyState>
      )}
    </SplitView>
  )
}
