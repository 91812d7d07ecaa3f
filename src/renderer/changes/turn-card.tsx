import { FileDiff, Redo2, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { caveatOn, countsText, fileCountOf } from '../../shared/changes-text.ts'
import type { TurnChanges } from '../../shared/contract/checkpoints.ts'
import { CardHead } from '../chat/transcript/card-head.tsx'
import { useRowState } from '../chat/transcript/fold.tsx'
import { useIsBusy } from '../chat/transcript/message-controls.tsx'
import { useOpenChat } from '../chat/state/open-chat.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Card } from '../ui/layout.tsx'
import { Badge, Banner } from '../ui/status.tsx'
import { CHANGE_EVENTS, keep, restore } from './actions.tsx'
import styles from './changes.module.css'
import { FileRow } from './file-row.tsx'

const FIRST_FILES = 8
const MORE_FILES = 100

/** The cards of the turns that wrote these replies. An answer that was continued has more than one. */
export function TurnCards({ replyIds }: { replyIds: number[] }): ReactNode {
  const { chatId } = useOpenChat()
  const [maxFiles, setMaxFiles] = useState(FIRST_FILES)
  const { data } = useQuery(api.checkpoints.turns, { chatId, replyIds, maxFiles }, CHANGE_EVENTS)
  return data?.map((turn) => <TurnCard key={turn.id} turn={turn} onMore={() => setMaxFiles(maxFiles + MORE_FILES)} />)
}

function TurnCard({ turn, onMore }: { turn: TurnChanges; onMore(): void }): ReactNode {
  const { t } = useTranslation()
  const [open = true, setOpen] = useRowState<boolean>(turn.id)
  const [working, setWorking] = useState<'undo' | 'redo'>()
  const disabled = useIsBusy()
  const { id, counts, files } = turn
  const count = fileCountOf(turn)
  const title = t('checkpoints.title', { count })
  const caveat = caveatOn(t, turn)

  const button = (direction: 'undo' | 'redo', label: string): ReactNode => (
    <Button
      small
      icon={direction === 'undo' ? Undo2 : Redo2}
      busy={working === direction}
      disabled={disabled}
      onClick={() => {
        setWorking(direction)
        void attempt(() => restore(direction, id)).then(() => setWorking(undefined))
      }}
    >
      {label}
    </Button>
  )
  return (
    <Card role="group" aria-label={title} className={styles.card}>
      <CardHead icon={FileDiff} title={title} detail={countsText(t, turn)} open={open} onToggle={setOpen}>
        {counts.undone > 0 && <Badge>{t(counts.undoable ? 'checkpoints.partlyUndone' : 'checkpoints.undone')}</Badge>}
        {counts.undone > 0 && button('redo', t('checkpoints.redo'))}
        {counts.undoable > 0 && button('undo', t(count > 1 ? 'checkpoints.undoAll' : 'common.undo'))}
      </CardHead>
      {open && (
        <div>
          <ul className={styles.files}>
            {files.map((file) => (
              <FileRow key={file.path} turnId={id} file={file} disabled={disabled} />
            ))}
          </ul>
          {count > files.length && (
            <Button small variant="quiet" className={styles.more} onClick={onMore}>
              {t('checkpoints.showMore', { count: count - files.length })}
            </Button>
          )}
        </div>
      )}
      {caveat && <p className={styles.caveat}>{caveat}</p>}
      {counts.waiting > 0 && (
        <Banner
          tone="warning"
          className={styles.banner}
          action={
            <Button small onClick={() => keep(id)}>
              {t('checkpoints.review.keep')}
            </Button>
          }
        >
          {t('checkpoints.review.banner')}
        </Banner>
      )}
    </Card>
  )
}
