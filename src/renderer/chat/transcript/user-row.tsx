import { Pencil } from 'lucide-react'
import { type KeyboardEvent, memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { UserMessage } from '../../../shared/contract/chats.ts'
import { shorten } from '../../../shared/shorten.ts'
import { offerToPutBack } from '../../changes/actions.tsx'
import { api } from '../../lib/api.ts'
import { isComposing } from '../../lib/keyboard.ts'
import { attempt } from '../../lib/use-action.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { TextArea } from '../../ui/inputs.tsx'
import { Row, Spacer } from '../../ui/layout.tsx'
import { RelativeTime } from '../../ui/relative-time.tsx'
import { Attachments } from '../attachments.tsx'
import { focusComposer, isSendKey } from '../composer/keys.ts'
import { useMessageEdit } from '../state/message-edits.ts'
import { useOpenChat } from '../state/open-chat.ts'
import { SHOWN_CHARS, ShowAll, wholeText } from './long-text.tsx'
import { BranchSwitch, CopyMessage, PinMessage, useIsBusy } from './message-controls.tsx'
import styles from './rows.module.css'

const MAX_EDITED_CHARS = 200_000

export const UserRow = memo(function UserRow({ message }: { message: UserMessage }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const busy = useIsBusy()
  const [edited, setEdited] = useMessageEdit(chatId, message.id)
  const { content } = message
  return (
    <article className={styles.user} aria-label={t('chat.message.fromYou')}>
      {message.origin?.kind === 'chat' && <small className="muted">{t('planning.subagent.task')}</small>}
      <Attachments attachments={message.attachments} />
      {edited !== undefined ? (
        <EditForm messageId={message.id} text={edited} onChange={setEdited} />
      ) : (
        <>
          {content && (
            <div className={styles.bubble} dir="auto">
              {shorten(content, SHOWN_CHARS.user)}
            </div>
          )}
          <div className={styles.userActions}>
            <ShowAll message={message} shown={SHOWN_CHARS.user} title={t('chat.message.fromYou')} />
            <span className={styles.onHover}>
              <RelativeTime time={message.createdAt} className={styles.time} />
              <CopyMessage message={message} />
              <IconButton
                small
                icon={Pencil}
                label={t('chat.message.edit')}
                disabled={busy || (message.fullLength ?? 0) > MAX_EDITED_CHARS}
                onClick={() => attempt(async () => setEdited(await wholeText(chatId, message)))}
              />
              <PinMessage parts={[message]} />
            </span>
            <BranchSwitch message={message} />
          </div>
        </>
      )}
    </article>
  )
})

interface EditFormProps {
  messageId: number
  text: string
  /** With nothing, ends the edit. */
  onChange(text: string | undefined): void
}

function EditForm({ messageId, text, onChange }: EditFormProps): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  function finish(): void {
    onChange(undefined)
    focusComposer()
  }
  async function edit(): Promise<void> {
    if (await offerToPutBack(chatId, messageId)) await api.chats.edit({ chatId, messageId, text }).then(finish)
  }
  const send = (): unknown => text.trim() && attempt(edit)
  function press(event: KeyboardEvent): void {
    if (isSendKey(event)) send()
    else if (event.key === 'Escape' && !isComposing(event)) finish()
    else return
    event.preventDefault()
  }
  return (
    <div className={styles.edit}>
      <TextArea
        ref={focusAtEnd}
        aria-label={t('chat.message.edit')}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={press}
      />
      <Row>
        <small className="muted">{t('chat.message.editHint')}</small>
        <Spacer />
        <Button small onClick={finish}>
          {t('common.cancel')}
        </Button>
        <Button small variant="primary" disabled={!text.trim()} onClick={send}>
          {t('chat.composer.send')}
        </Button>
      </Row>
    </div>
  )
}

function focusAtEnd(area: HTMLTextAreaElement | null): void {
  area?.focus({ preventScroll: true })
  area?.setSelectionRange(area.value.length, area.value.length)
}
