import { ChevronLeft, ChevronRight, Pin } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Message } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { CopyButton, IconButton } from '../../ui/button.tsx'
import { useOpenChat, useView } from '../state/open-chat.ts'
import { wholeText } from './long-text.tsx'
import styles from './rows.module.css'

/** Whether the chat cannot branch: a turn is running, in this process or another, or it is a subagent's. */
export function useIsBusy(): boolean {
  return useView(({ chat, turn }) => !!turn || chat?.activity === 'elsewhere' || !!chat?.parentId)
}

export function CopyMessage({ message }: { message: Message }): ReactNode {
  const { chatId } = useOpenChat()
  return message.content && <CopyButton text={() => wholeText(chatId, message)} />
}

export function PinMessage({ message: { id, pinned } }: { message: Message }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  return (
    <IconButton
      small
      icon={Pin}
      label={t('chat.message.pin')}
      aria-pressed={pinned}
      onClick={() => attempt(() => api.chats.pinMessage({ chatId, messageId: id, pinned: !pinned }))}
    />
  )
}

export function BranchSwitch({ message: { id, branches } }: { message: Message }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const busy = useIsBusy()
  if (!branches) return null
  const position = branches.indexOf(id)
  const stepTo = (messageId: number | undefined) => ({
    disabled: busy || messageId === undefined,
    onClick: () => messageId && attempt(() => api.chats.switchBranch({ chatId, messageId })),
  })
  return (
    <span className={styles.branches}>
      <IconButton
        small
        icon={ChevronLeft}
        label={t('chat.message.previousVersion')}
        {...stepTo(branches[position - 1])}
      />
      {position + 1} / {branches.length}
      <IconButton small icon={ChevronRight} label={t('chat.message.nextVersion')} {...stepTo(branches[position + 1])} />
    </span>
  )
}
