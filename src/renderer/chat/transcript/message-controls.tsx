import { ChevronLeft, ChevronRight, Pin } from 'lucide-react'
import { type MouseEvent, type ReactNode, useEffect, useRef } from 'react'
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

/** `parts` read as one message, and are pinned together. */
export function PinMessage({ parts }: { parts: Message[] }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const pinned = parts.every((part) => part.pinned)
  const toggle = () =>
    Promise.all(parts.map(({ id }) => api.chats.pinMessage({ chatId, messageId: id, pinned: !pinned })))
  return (
    <IconButton small icon={Pin} label={t('chat.message.pin')} aria-pressed={pinned} onClick={() => attempt(toggle)} />
  )
}

/** The other branch has a switch of its own, which takes the focus over. */
let arriving: { messageId: number; label: string | null } | undefined

export function BranchSwitch({ message: { id, branches } }: { message: Message }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const busy = useIsBusy()
  const group = useRef<HTMLSpanElement>(null)
  useEffect(() => {
    if (arriving?.messageId !== id || !group.current) return
    const { label } = arriving
    const buttons = [...group.current.querySelectorAll<HTMLElement>('button:enabled')]
    // The list hides a new row until it has measured it, and what is hidden takes no focus.
    const shown = new IntersectionObserver(() => {
      arriving = undefined
      shown.disconnect()
      const button = buttons.find(({ ariaLabel }) => ariaLabel === label) ?? buttons[0]
      button?.focus()
    })
    shown.observe(group.current)
    return () => shown.disconnect()
  }, [id])
  if (!branches) return null
  const position = branches.indexOf(id)
  const stepTo = (messageId: number | undefined) => ({
    disabled: busy || messageId === undefined,
    onClick({ currentTarget }: MouseEvent) {
      if (!messageId) return
      arriving = { messageId, label: currentTarget.ariaLabel }
      // It stays in the chat even if that switch is out of view.
      currentTarget.closest<HTMLElement>('[role=log]')?.focus({ preventScroll: true })
      void attempt(() => api.chats.switchBranch({ chatId, messageId }))
    },
  })
  return (
    <span ref={group} className={styles.branches}>
      <IconButton
        small
        repeatable
        icon={ChevronLeft}
        label={t('chat.message.previousVersion')}
        {...stepTo(branches[position - 1])}
      />
      {position + 1} / {branches.length}
      <IconButton
        small
        repeatable
        icon={ChevronRight}
        label={t('chat.message.nextVersion')}
        {...stepTo(branches[position + 1])}
      />
    </span>
  )
}
