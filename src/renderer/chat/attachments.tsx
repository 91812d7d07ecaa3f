import { EyeOff, FileText, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Attachment } from '../../shared/contract/chats.ts'
import { shortName } from '../../shared/local-model-text.ts'
import { sizeText } from '../../shared/quantities.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { Thumbnail } from '../preview/thumbnail.tsx'
import { IconButton } from '../ui/button.tsx'
import { Spinner } from '../ui/status.tsx'
import styles from './attachments.module.css'
import { openPicture, openTextViewer } from './dialogs/open.tsx'
import { useOpenChat } from './state/open-chat.ts'

interface AttachmentsProps {
  attachments?: Attachment[]
  /** Files that will be attachments once they are read. */
  reading?: File[]
  onRemove?(attachment: Attachment): void
}

/** Each opens to show what the model gets of it. */
export function Attachments({ attachments = [], reading = [], onRemove }: AttachmentsProps): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  if (attachments.length + reading.length === 0) return null

  async function show({ id, name }: Attachment): Promise<void> {
    const content = await api.chats.attachment({ chatId, id })
    if ('text' in content) await openTextViewer({ title: name, name, text: content.text })
    else await openPicture({ name, dataUrl: content.dataUrl })
  }

  return (
    <ul className={styles.attachments} aria-label={t('chat.composer.attachments')}>
      {attachments.map((attachment) => {
        const { id, name, kind, size, unseenBy } = attachment
        return (
          <li key={id}>
            <button type="button" title={name} onClick={() => attempt(() => show(attachment))}>
              <span className={styles.preview}>
                {kind === 'image' ? <Thumbnail chatId={chatId} id={id} /> : <FileText size={18} aria-hidden />}
              </span>
              <span className="truncate">
                {name}
                {unseenBy ? (
                  <small className={styles.unseen} title={t('models.leftOut.unseen', { model: unseenBy })}>
                    <EyeOff size={11} aria-hidden /> {t('models.leftOut.unseen', { model: shortName(unseenBy) })}
                  </small>
                ) : (
                  <small>{sizeText(size)}</small>
                )}
              </span>
            </button>
            {onRemove && (
              <IconButton
                small
                icon={X}
                label={t('common.removeNamed', { name })}
                onClick={() => onRemove(attachment)}
              />
            )}
          </li>
        )
      })}
      {reading.map(({ name }, index) => (
        <li key={index}>
          <div>
            <span className={styles.preview}>
              <Spinner />
            </span>
            <span className="truncate">{name}</span>
          </div>
        </li>
      ))}
    </ul>
  )
}
