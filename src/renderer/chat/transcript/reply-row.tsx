import { Brain } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Reply } from '../../../shared/contract/chats.ts'
import { Markdown } from '../../ui/markdown/markdown.tsx'
import { Spinner } from '../../ui/status.tsx'
import { useView } from '../state/open-chat.ts'
import { FoldButton, useRowState } from './fold.tsx'
import { ShowAll } from './long-text.tsx'
import styles from './rows.module.css'

const GLIMPSE_CHARS = 400

/** A stored reply, or without `message` the one being written: the only row that a delta redraws. */
export const ReplyRow = memo(function ReplyRow({ rowKey, message }: { rowKey: string; message?: Reply }): ReactNode {
  const { t } = useTranslation()
  const text = useView(({ turn }) => (message ? message.content : turn?.text))
  const reasoning = useView(({ turn }) => (message ? message.reasoning : turn?.reasoning))
  const title = t('chat.message.fromAgent')
  return (
    <article className={styles.reply} aria-label={title} aria-busy={!message}>
      {reasoning && <Reasoning rowKey={rowKey} text={reasoning} live={!message && !text} />}
      {text && <Markdown text={text} streaming={!message} />}
      {message && <ShowAll message={message} shown={Infinity} title={title} />}
    </article>
  )
})

function Reasoning({ rowKey, text, live }: { rowKey: string; text: string; live: boolean }): ReactNode {
  const { t } = useTranslation()
  const [open = false, setOpen] = useRowState<boolean>(rowKey)
  // The last whole sentence, so that the line can be read before it changes.
  const glimpse =
    live &&
    !open &&
    text
      .slice(-GLIMPSE_CHARS)
      .split(/(?<=[.?!]\s|[。？！\n])/)
      .slice(1, -1)
      .findLast((part) => part.trim())
  return (
    <div>
      <FoldButton open={open} onClick={() => setOpen(!open)}>
        {live ? <Spinner /> : <Brain size={14} aria-hidden />}
        <span>{t(live ? 'chat.turn.thinking' : 'chat.message.reasoning')}</span>
        {glimpse && <span className="truncate">{glimpse}</span>}
      </FoldButton>
      {open && <Markdown className={styles.reasoning} text={text} streaming={live} />}
    </div>
  )
}
