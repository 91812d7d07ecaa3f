import { Eraser, Info } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Note } from '../../../shared/contract/chats.ts'
import { useSay } from '../../lib/language.ts'
import { Banner } from '../../ui/status.tsx'
import { ServersOffer, TrustOffer } from './offers.tsx'
import { ResultCard } from './result-card.tsx'
import styles from './rows.module.css'

const SHOWN_CHARS = 20_000

export const NoteRow = memo(function NoteRow({ note }: { note: Note }): ReactNode {
  return (
    <div className={styles.call}>
      {note.card?.kind !== 'proposal' && <NoteText note={note} />}
      {note.card && <ResultCard card={note.card} />}
    </div>
  )
})

/** Two spaces end a line's first column. The rest wraps beside it, and not under it. */
function outputLine(line: string, index: number): ReactNode {
  const [first = ''] = /^.{0,30}?\S {2,}/.exec(line) ?? []
  return (
    <div key={index} style={{ paddingLeft: `${first.length}ch`, textIndent: `-${first.length}ch` }}>
      {line}
    </div>
  )
}

function NoteText({ note }: { note: Note }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const text = (note.phrase ? say(note.phrase) : note.content).slice(0, SHOWN_CHARS)
  if (note.card?.kind === 'trust') return <TrustOffer card={note.card} text={text} />
  if (note.card?.kind === 'project-servers') return <ServersOffer {...note.card} />
  switch (note.kind) {
    case 'warning':
      return <Banner tone="warning">{text}</Banner>
    case 'clear':
      return (
        <p className={styles.divider}>
          <Eraser size={14} aria-hidden />
          {text}
        </p>
      )
    case 'output':
      return (
        <div className={styles.output}>
          <pre tabIndex={0}>{text.split('\n').map(outputLine)}</pre>
          <small>{t('chat.message.temporary')}</small>
        </div>
      )
    default:
      return (
        <p className={styles.note} title={note.keepContext ? undefined : t('chat.message.temporary')}>
          <Info size={14} aria-hidden />
          {text}
        </p>
      )
  }
}
