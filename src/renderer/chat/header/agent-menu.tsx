import { Bot, SlidersHorizontal } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { AgentSummary } from '../../../shared/contract/agents.ts'
import { go } from '../../lib/navigation.ts'
import { Menu } from '../../ui/menu.tsx'
import { useOpenChat } from '../state/open-chat.ts'
import { Chip } from './chip.tsx'
import { useAgentId } from './use-agent.ts'

export function AgentMenu({ agent, agents }: { agent?: AgentSummary; agents: AgentSummary[] }): ReactNode {
  const { t } = useTranslation()
  const open = useOpenChat()
  const agentId = useAgentId()
  // The chat's agent may have been deleted.
  const name = agent?.name ?? (agents.length > 0 ? agentId : t('shell.screens.agent'))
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
          onSelect: () => void open.change({ agentId: id }),
        })),
        'separator',
        { label: t('chat.header.openAgent'), icon: SlidersHorizontal, onSelect: () => go('agent', { agentId }) },
      ]}
    />
  )
}
