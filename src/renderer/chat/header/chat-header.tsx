import { EyeOff, FoldVertical, GraduationCap } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { BASH } from '../../../shared/known-tools.ts'
import { useCommand } from '../../lib/commands.ts'
import { ModelPicker } from '../../settings/model-picker.tsx'
import { ChatGrants } from '../../tools/chat-grants.tsx'
import { PaneHeader, Spacer } from '../../ui/layout.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Badge } from '../../ui/status.tsx'
import { chatActions, exportChat, titleOf } from '../list/chat-actions.ts'
import { useOpenChat, useView } from '../state/open-chat.ts'
import { AgentMenu } from './agent-menu.tsx'
import { ContextMeter } from './context-meter.tsx'
import { EffortMenu } from './effort-menu.tsx'
import { FolderMenu } from './folder-menu.tsx'
import styles from './header.module.css'
import { Loaded } from './loaded.tsx'
import { SandboxWarning } from './sandbox-warning.tsx'
import { useAgents } from './use-agent.ts'

export function ChatHeader(): ReactNode {
  const { t } = useTranslation()
  const open = useOpenChat()
  const chat = useView((view) => view.chat)
  const started = useView(({ messages }) => messages.length > 0)
  const running = useView(({ chat, turn }) => !!turn || (!!chat && chat.activity !== 'idle'))
  const isOwn = started && !chat?.parentId
  const { agent, agents } = useAgents()
  // Trying the sandbox out starts processes, which a chat that only talks can do without.
  const mayRunCommands = chat?.cwd || chat?.context?.tools.includes(BASH)
  const compact = (): void => void open.command('/compact')
  const learn = (): void => void open.command('/learn')

  useCommand('learn', learn, isOwn)
  useCommand('compact', compact, isOwn)
  useCommand('stop', () => void open.stop(), running)
  useCommand('exportChat', () => void exportChat(open.chatId, 'markdown', t), started)

  // A subagent's folder, model and permissions are its parent's to set.
  if (chat?.parentId) return <PaneHeader title={titleOf(chat, t)} />

  return (
    <div className={styles.header}>
      <PaneHeader title={titleOf(chat, t)}>
        {chat?.private && (
          <Badge icon={EyeOff} title={t('recall.private.hint')}>
            {t('recall.private.badge')}
          </Badge>
        )}
        {mayRunCommands && <SandboxWarning />}
        {chat && started && (
          <>
            <ChatGrants chatId={open.chatId} />
            <ContextMeter chat={chat} compact={compact} />
            <Menu
              items={[
                { label: t('chat.header.learn'), icon: GraduationCap, onSelect: learn },
                { label: t('chat.context.compact'), icon: FoldVertical, onSelect: compact },
                'separator',
                ...chatActions(chat, t),
              ]}
            />
          </>
        )}
      </PaneHeader>
      <div className={styles.setup} role="group" aria-label={t('chat.header.label')}>
        <AgentMenu agent={agent} agents={agents} />
        <ModelPicker value={chat?.model ?? agent?.model} onChange={(model) => void open.change({ model })} />
        <EffortMenu ofAgent={agent?.effort} />
        <FolderMenu />
        <Spacer />
        {chat?.context && <Loaded context={chat.context} />}
      </div>
    </div>
  )
}
