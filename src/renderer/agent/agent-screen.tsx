import type { ComponentType, ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { AgentSummary } from '../../shared/contract/agents.ts'
import { CheckList, CheckPane } from '../evidence/checks-tab.tsx'
import { api } from '../lib/api.ts'
import { usePlace } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { Segmented } from '../ui/inputs.tsx'
import { Page } from '../ui/layout.tsx'
import { SplitView } from '../ui/split-view.tsx'
import { FailureBanner, Loading } from '../ui/status.tsx'
import styles from './agent.module.css'
import { AgentHeader } from './agent-header.tsx'
import { AGENT_EVENTS } from './events.ts'
import { FileList } from './files/file-list.tsx'
import { FilePane } from './files/file-pane.tsx'
import { HistoryList } from './history/history-list.tsx'
import { VersionPane } from './history/version-pane.tsx'
import { MemoryList, MemoryPane } from './memory/memory-tab.tsx'
import { show, type TabProps } from './place.ts'
import { WaitingList, WaitingPane } from './waiting-tab.tsx'

const TABS = {
  files: { List: FileList, Pane: FilePane },
  memory: { List: MemoryList, Pane: MemoryPane },
  waiting: { List: WaitingList, Pane: WaitingPane },
  history: { List: HistoryList, Pane: VersionPane },
  checks: { List: CheckList, Pane: CheckPane },
} satisfies Record<string, Record<'List' | 'Pane', ComponentType<TabProps>>>
const TAB_NAMES = Object.keys(TABS) as (keyof typeof TABS)[]

export default function AgentScreen(): ReactNode {
  const { agentId } = usePlace('agent')
  const { data: agents, failure } = useQuery(api.agents.list, undefined, AGENT_EVENTS)
  const agent = agents?.find(({ id }) => id === agentId) ?? agents?.[0]
  if (agents && agent) return <OneAgent key={agent.id} agent={agent} agents={agents} />
  return failure ? (
    <Page>
      <FailureBanner failure={failure} />
    </Page>
  ) : (
    <Loading />
  )
}

function OneAgent({ agent, agents }: { agent: AgentSummary; agents: AgentSummary[] }): ReactNode {
  const { t } = useTranslation()
  const place = usePlace('agent')
  const { data: pending, failure } = useQuery(api.agents.pending, { agentId: agent.id }, AGENT_EVENTS)
  const { data: turns = [] } = useQuery(api.checkpoints.waiting, undefined, ['checkpoints.changed'])
  const waiting = (pending?.length ?? 0) + turns.length
  const tab = TAB_NAMES.find((name) => name === place.tab) ?? 'files'
  const { List, Pane } = TABS[tab]
  const options = TAB_NAMES.map((value) => ({
    value,
    label: value === 'waiting' && waiting > 0 ? `${t('agent.tabs.waiting')} ${waiting}` : t(`agent.tabs.${value}`),
  }))
  const list = (
    <>
      <AgentHeader agent={agent} agents={agents} />
      <Segmented
        className={styles.tabs}
        label={t('agent.tabs.label')}
        value={tab}
        options={options}
        onChange={(chosen) => show({ tab: chosen })}
      />
      <FailureBanner failure={failure} />
      <List agent={agent} pending={pending} turns={turns} />
    </>
  )
  return (
    <SplitView id="agent" initialWidth={330} list={list}>
      <Pane agent={agent} pending={pending} turns={turns} />
    </SplitView>
  )
}
