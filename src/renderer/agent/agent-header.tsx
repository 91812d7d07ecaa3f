import { ChevronDown, Download, Plus, SlidersHorizontal } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { AgentSummary } from '../../shared/contract/agents.ts'
import { openImport } from '../evidence/open.tsx'
import { api } from '../lib/api.ts'
import { go } from '../lib/navigation.ts'
import { askText } from '../ui/ask.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { PaneHeader } from '../ui/layout.tsx'
import { Menu } from '../ui/menu.tsx'
import styles from './agent.module.css'
import { AgentSettings } from './agent-settings.tsx'

/** Names the agent in view, and leads to the others. */
export function AgentHeader({ agent, agents }: { agent: AgentSummary; agents: AgentSummary[] }): ReactNode {
  const { t } = useTranslation()
  const create = (): Promise<void> =>
    askText({
      title: t('agent.agents.create'),
      label: t('agent.agents.name'),
      hint: t('agent.agents.createHint'),
      action: t('agent.agents.createAction'),
      submit: async (name) => go('agent', { agentId: (await api.agents.create({ name })).id }),
    })
  const switcher = (
    <Menu
      trigger={
        <Button variant="quiet" className={styles.switcher} title={t('agent.agents.choose')}>
          <span className="truncate">{agent.name}</span>
          <ChevronDown size={14} aria-hidden />
        </Button>
      }
      items={[
        ...agents.map(({ id, name, pending }) => ({
          label: pending > 0 ? t('agent.agents.withWaiting', { name, count: pending }) : name,
          checked: id === agent.id,
          onSelect: () => go('agent', { agentId: id, tab: pending > 0 ? 'waiting' : undefined }),
        })),
        'separator',
        { label: `${t('agent.agents.create')}…`, icon: Plus, onSelect: create },
        { label: `${t('evidence.import.title')}…`, icon: Download, onSelect: openImport },
      ]}
    />
  )
  return (
    <PaneHeader title={switcher}>
      <IconButton
        icon={SlidersHorizontal}
        label={t('agent.settings.title')}
        onClick={() => openDialog((close) => <AgentSettings agentId={agent.id} onClose={close} />)}
      />
    </PaneHeader>
  )
}
