import { FoldVertical } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { SummaryPoint } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { Button } from '../../ui/button.tsx'
import { editText } from '../../ui/editor-dialog.tsx'
import { Card } from '../../ui/layout.tsx'
import { Markdown } from '../../ui/markdown/markdown.tsx'
import { Badge } from '../../ui/status.tsx'
import { useOpenChat, useView } from '../state/open-chat.ts'
import { CardHead } from './card-head.tsx'
import { useRowState } from './fold.tsx'
import { wholeText } from './long-text.tsx'
import { useIsBusy } from './message-controls.tsx'
import styles from './rows.module.css'

export const SummaryCard = memo(function SummaryCard({ point }: { point: SummaryPoint }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const inForce = useView(({ chat }) => chat?.summaryId === point.id)
  const busy = useIsBusy()
  const [open = false, setOpen] = useRowState<boolean>(String(point.id))
  const target = { chatId, messageId: point.id }
  const edit = async (): Promise<void> =>
    editText({
      title: t('chat.summary.edit'),
      hint: t('chat.summary.hint'),
      label: t('chat.summary.label'),
      path: 'summary.md',
      initial: await wholeText(chatId, point),
      save: (text) => api.chats.editSummary({ ...target, text }).then(() => true),
    })
  return (
    <Card role="group" aria-label={t('chat.summary.label')}>
      <CardHead
        icon={FoldVertical}
        title={t('chat.summary.title', { count: point.messageCount })}
        detail={t('chat.summary.tokens', { before: point.tokensBefore, after: point.tokensAfter })}
        open={open}
        onToggle={setOpen}
      >
        {point.undone ? <Badge>{t('chat.undone')}</Badge> : point.edited && <Badge>{t('chat.summary.edited')}</Badge>}
        {inForce && (
          <>
            <Button small disabled={busy} onClick={() => attempt(edit)}>
              {t('common.edit')}
            </Button>
            <Button small disabled={busy} onClick={() => attempt(() => api.chats.undoSummary(target))}>
              {t('common.undo')}
            </Button>
          </>
        )}
      </CardHead>
      {open && (
        <div className={styles.summary}>
          <Markdown text={point.content} />
          {inForce && <small className="muted">{t('chat.summary.hint')}</small>}
        </div>
      )}
    </Card>
  )
})
