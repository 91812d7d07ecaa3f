import { Clock, Pencil, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Chat } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { IconButton } from '../../ui/button.tsx'
import { useOpenChat, useView } from '../state/open-chat.ts'
import styles from './composer.module.css'
import { focusComposer } from './keys.ts'

const SHOWN_CHARS = 300

/** The messages that wait for the agent to finish its step, or its answer. */
export function Queue(): ReactNode {
  const { t } = useTranslation()
  const { chatId, draft } = useOpenChat()
  const queue = useView(({ chat }) => chat?.queue)
  if (!queue?.length) return null

  const remove = (queued: Chat['queue'][number], keep: boolean): Promise<void> =>
    attempt(async () => {
      await api.chats.unqueue({ chatId, id: queued.id })
      if (keep) draft.takeBack(queued)
      focusComposer()
    })

  return (
    <ul className={styles.queue} aria-label={t('chat.queue.label')}>
      {queue.map((queued) => (
        <li key={queued.id}>
          <Clock size={14} aria-hidden />
          <span className="truncate">
            {queued.text.slice(0, SHOWN_CHARS) || queued.attachments.map(({ name }) => name).join(', ')}
          </span>
          <small>{t(queued.steers ? 'planning.steering.waiting' : 'chat.queue.waiting')}</small>
          <IconButton small icon={Pencil} label={t('common.edit')} onClick={() => remove(queued, true)} />
          <IconButton small icon={X} label={t('chat.queue.remove')} onClick={() => remove(queued, false)} />
        </li>
      ))}
    </ul>
  )
}
