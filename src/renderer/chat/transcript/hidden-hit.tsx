import { FileText, GitBranch, TextSearch, X } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Passage } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Row, Spacer } from '../../ui/layout.tsx'
import { openTextViewer } from '../dialogs/open.tsx'
import { useOpenChat } from '../state/open-chat.ts'
import { SHOWN_CHARS } from './long-text.tsx'
import { useIsBusy } from './message-controls.tsx'
import styles from './transcript.module.css'

/** Shows a hit that the transcript cannot: on another branch, in an attachment, or past the start of a long message. */
export function HiddenHit({ messageId, match = '' }: { messageId: number; match?: string }): ReactNode {
  const { t } = useTranslation()
  const chat = useOpenChat()
  const busy = useIsBusy()
  const [isClosed, setClosed] = useState(false)
  useEffect(() => chat.draft.store.subscribe((now, before) => now.sent > before.sent && setClosed(true)), [chat])
  const at = { chatId: chat.chatId, messageId }
  const { data: passage } = useQuery(api.chats.passage, { ...at, match }, ['chats.reset'])
  if (!passage || isClosed) return null
  const { role, onOtherBranch, offset, attachment, excerpt } = passage
  if (!onOtherBranch && offset !== undefined && offset + match.length <= SHOWN_CHARS[role]) return null

  function placeOf({ attachment, offset }: Passage): string {
    if (attachment) return t('recall.hit.inAttachment', { name: attachment.name })
    return t(offset === undefined ? 'recall.hit.inCall' : 'recall.hit.furtherOn')
  }
  const title = onOtherBranch ? t('recall.hit.onOtherBranch') : placeOf(passage)

  async function open(): Promise<void> {
    const content = attachment
      ? await api.chats.attachment({ chatId: chat.chatId, id: attachment.id })
      : { text: (await api.chats.message(at)).content }
    const name = attachment?.name
    if ('text' in content)
      await openTextViewer({ title: name ?? title, name: name ?? 'message.txt', ...content, match })
  }
  async function goThere(): Promise<void> {
    await api.chats.switchBranch(at)
    await chat.open({ messageId, match })
  }

  const Icon = onOtherBranch ? GitBranch : attachment ? FileText : TextSearch
  return (
    <section className={styles.hiddenHit} aria-label={t('recall.hit.label')}>
      <Row>
        <Icon size={14} aria-hidden />
        <span className="truncate">{title}</span>
        <Spacer />
        {(attachment || offset !== undefined) && (
          <Button small onClick={() => attempt(open)}>
            {t('recall.hit.open')}
          </Button>
        )}
        {onOtherBranch && (
          <Button small disabled={busy} onClick={() => attempt(goThere)}>
            {t('recall.hit.switch')}
          </Button>
        )}
        <IconButton small icon={X} label={t('common.close')} onClick={() => setClosed(true)} />
      </Row>
      <p dir="auto">
        {excerpt.before}
        <mark>{excerpt.match}</mark>
        {excerpt.after}
      </p>
    </section>
  )
}
