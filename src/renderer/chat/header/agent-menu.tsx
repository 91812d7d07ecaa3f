import { Bot, SlidersHorizontal, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { AgentSummary } from '../../../shared/contract/agents.ts'
import { restoreAgent } from '../../agent/restore-agent.tsx'
import { api } from '../../lib/api.ts'
import { go } from '../../lib/navigation.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Menu } from '../../ui/menu.tsx'
import { useOpenChat } from '../state/open-chat.ts'
import { Chip } from './chip.tsx'
import { useAgentId } from './use-agent.ts'

export function AgentMenu({ agent, agents }: { agent?: AgentSummary; agents: AgentSummary[] }): ReactNode {
  const { t } = useTranslation()
  const open = useOpenChat()
  const agentId = useAgentId()
  const { data: trash } = useQuery(api.agents.trash, undefined, ['agents.listChanged'])
  const trashed = agent ? undefined : trash?.find((one) => one.agentId === agentId)
  const missing = trashed ? t('agent.settings.inTrash', { name: trashed.name }) : agentId
  const name = agent?.name ?? (agents.length > 0 && trash ? missing : t('shell.screens.agent'))
  return (
    <Menu
      align="start"
      trigger={
        <Chip icon={Bot} aria-label={t('chat.header.agent', { name })}>
          {name}
        </Chip>
      }
      items={[
        ...agents.map(({ id, name: label }) => ({
          label,
          icon: Bot,
          checked: id === agentId,
          onSelect: () => open.change({ agentId: id }),
        })),
        'separator',
        trashed
          ? {
              label: t('agent.settings.restoreNamed', { name: trashed.name }),
              icon: Undo2,
              onSelect: () => attempt(() => restoreAgent(trashed.trashId)),
            }
          : { label: t('chat.header.openAgent'), icon: SlidersHorizontal, onSelect: () => go('agent', { agentId }) },
      ]}
    />
  )
}
