import { Brain } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { joinText } from '../../../shared/continued-replies.ts'
import type { Reply } from '../../../shared/contract/chats.ts'
import { Markdown } from '../../ui/markdown/markdown.tsx'
import { Spinner } from '../../ui/status.tsx'
import { useView } from '../state/open-chat.ts'
import { FoldButton, useRowState } from './fold.tsx'
import { ShowAll } from './long-text.tsx'
import styles from './rows.module.css'

const GLIMPSE_CHARS = 400

interface ReplyRowProps {
  rowKey: string
  message?: Reply
  /** The cut-off replies that this one continues. */
  earlier?: Reply[]
}

/** A stored reply, or without `message` the one being written: the only row that a delta redraws. */
export const ReplyRow = memo(function ReplyRow({ rowKey, message, earlier = [] }: ReplyRowProps): ReactNode {
  const { t } = useTranslation()
  const ownText = useView(({ turn }) => (message ? message.content : turn?.text))
  const ownReasoning = useView(({ turn }) => (message ? message.reasoning : turn?.reasoning))
  const text = [...earlier.map(({ content }) => content), ownText ?? ''].reduce(joinText)
  const reasoning = [...earlier.map((part) => part.reasoning), ownReasoning].filter(Boolean).join('\n\n')
  const title = t('chat.message.fromAgent')
  return (
    <article className={styles.reply} aria-label={title} aria-busy={!message}>
      {reasoning && <Reasoning rowKey={rowKey} text={reasoning} live={!message && !ownText} />}
      {text && <Markdown text={text} streaming={!message} />}
      {[...earlier, message].map(
        (part) => part && <ShowAll key={part.id} message={part} shown={Infinity} title={title} />,
      )}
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
        <span className={styles.verb}>{t(live ? 'chat.turn.thinking' : 'chat.message.reasoning')}</span>
        {glimpse && <span className="truncate">{glimpse}</span>}
      </FoldButton>
      {open && <Markdown className={styles.reasoning} text={text} streaming={live} />}
    </div>
  )
}
