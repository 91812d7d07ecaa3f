import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { TurnChanges } from '../../shared/contract/checkpoints.ts'
import agentStyles from '../agent/agent.module.css'
import { ChatLink } from '../agent/labels.tsx'
import { attempt } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Card, Page, PaneHeader, Spacer } from '../ui/layout.tsx'
import { RowText } from '../ui/lists.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { Banner } from '../ui/status.tsx'
import { keep, restore } from './actions.tsx'
import styles from './changes.module.css'
import { FileRow } from './file-row.tsx'

const OPEN_FILES = 10

const titleOf = ({ files }: TurnChanges): string =>
  files
    .slice(0, OPEN_FILES)
    .map(({ name }) => name)
    .join(', ')

/** In the Waiting list: instructions or skills that a turn wrote. */
export function WaitingTurnRow({ turn }: { turn: TurnChanges }): ReactNode {
  return (
    <RowText title={titleOf(turn)}>
      <RelativeTime time={turn.changedAt} /> · {turn.folder}
    </RowText>
  )
}

export function WaitingTurnPane({ turn }: { turn: TurnChanges }): ReactNode {
  const { t } = useTranslation()
  const { id, files, folder } = turn
  const paths = files.map(({ path }) => path)
  return (
    <>
      <PaneHeader title={titleOf(turn)} />
      <Page>
        <Banner tone="warning">{t('checkpoints.review.from', { folder })}</Banner>
        <Card>
          <ul className={styles.files}>
            {files.map((file, at) => (
              <FileRow key={file.path} turnId={id} file={{ ...file, waiting: false }} startsOpen={at < OPEN_FILES} />
            ))}
          </ul>
        </Card>
      </Page>
      <div className={agentStyles.footer}>
        <ChatLink to={{ chatId: turn.chatId, messageId: turn.replyId }} />
        <Spacer />
        <Button onClick={() => attempt(() => restore('undo', id, paths))}>{t('common.undo')}</Button>
        <Button variant="primary" onClick={() => keep(id)}>
          {t('checkpoints.review.keep')}
        </Button>
      </div>
    </>
  )
}
