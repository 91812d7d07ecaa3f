import type { CSSProperties, ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Chat } from '../../../shared/contract/chats.ts'
import { percentUsed } from '../../../shared/quantities.ts'
import { Button } from '../../ui/button.tsx'
import { openContext } from '../dialogs/open.tsx'
import styles from './header.module.css'

/** From this share of the limit on, the meter shows that a compaction is near. */
const NEARLY_FULL = 0.9

export function ContextMeter({ chat: { id, context }, compact }: { chat: Chat; compact(): void }): ReactNode {
  const { t } = useTranslation()
  const percent = context ? percentUsed(context) : 0
  return (
    <Button
      small
      variant="quiet"
      aria-label={context ? t('chat.context.meter', { percent }) : t('chat.context.title')}
      title={context ? t('chat.context.used', { used: context.used, window: context.window }) : t('chat.context.title')}
      onClick={() => openContext({ chatId: id, known: context, compact })}
    >
      <span
        className={styles.ring}
        data-tone={context && context.used > context.limit * NEARLY_FULL ? 'warning' : 'accent'}
        style={{ '--filled': `${percent}%` } as CSSProperties}
      />
      {context && `${percent}%`}
    </Button>
  )
}
