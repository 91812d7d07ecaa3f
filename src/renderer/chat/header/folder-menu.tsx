import { Folder, FolderCheck, FolderOpen, FolderSearch, FolderX, ShieldCheck, ShieldOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { useCommand } from '../../lib/commands.ts'
import { lastPartOf } from '../../lib/paths.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { confirm } from '../../ui/ask.tsx'
import { Menu } from '../../ui/menu.tsx'
import { useOpenChat, useView } from '../state/open-chat.ts'
import { Chip } from './chip.tsx'
import { useAgentId } from './use-agent.ts'

async function isTrusted({ agentId, folder }: { agentId: string; folder?: string }): Promise<boolean> {
  return !!folder && api.tools.isFolderTrusted({ agentId, folder })
}

export function FolderMenu(): ReactNode {
  const { t } = useTranslation()
  const open = useOpenChat()
  const agentId = useAgentId()
  const folder = useView(({ chat }) => chat?.cwd)
  const path = useView(({ chat, messages }) => chat?.cwd ?? (messages.length > 0 ? chat?.scratchDir : undefined))
  const trusted = useQuery(isTrusted, { agentId, folder }, ['agents.committed']).data
  const name = folder ? lastPartOf(folder) : t('chat.folder.none')

  async function choose(): Promise<void> {
    const cwd = await attempt(() => api.desktop.pickFolder())
    if (cwd) await open.change({ cwd })
  }
  useCommand('chooseFolder', () => void choose())

  async function toggleTrust(): Promise<void> {
    const action = t('chat.question.choices.trust-folder')
    const agreed = trusted || (await confirm({ title: action, body: t('chat.folder.trustHint', { folder }), action }))
    if (folder && agreed) await api.tools.setFolderTrust({ agentId, folder, trusted: !trusted })
  }

  const hint = folder && trusted ? t('chat.folder.trusted', { folder }) : (folder ?? t('chat.folder.noneHint'))
  return (
    <Menu
      align="start"
      trigger={
        <Chip icon={trusted ? FolderCheck : Folder} title={hint} aria-label={t('chat.header.folder', { name })}>
          {name}
        </Chip>
      }
      items={[
        { label: t('shell.pickFolder'), icon: FolderSearch, onSelect: choose },
        !!path && {
          label: t(folder ? 'chat.folder.open' : 'chat.folder.openScratch'),
          icon: FolderOpen,
          onSelect: () => attempt(() => api.desktop.open({ path })),
        },
        !!folder && {
          label: t(trusted ? 'chat.folder.distrust' : 'chat.question.choices.trust-folder'),
          icon: trusted ? ShieldOff : ShieldCheck,
          onSelect: () => attempt(toggleTrust),
        },
        !!folder && { label: t('chat.folder.leave'), icon: FolderX, onSelect: () => open.change({ cwd: null }) },
      ]}
    />
  )
}
