import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { restoredText } from '../../shared/changes-text.ts'
import { api } from '../lib/api.ts'
import { translator } from '../lib/language.ts'
import { attempt } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { toast } from '../ui/toast.tsx'

export const CHANGE_EVENTS = ['checkpoints.changed'] as const

/** Undoes or redoes a turn's files, and says what really came of it. */
export async function restore(direction: 'undo' | 'redo', turnId: string, paths?: string[]): Promise<void> {
  const restored = await api.checkpoints[direction]({ turnId, paths })
  const cause = restored.skipped.find((file) => file.cause)?.cause
  const text = [restoredText(translator.t, direction, restored), cause].filter(Boolean).join(' ')
  toast(text, { id: 'restored', tone: restored.skipped.length > 0 ? 'danger' : undefined })
}

export function keep(turnId: string): Promise<void> {
  return attempt(async () => {
    await api.checkpoints.keep({ turnId })
    toast(translator.t('checkpoints.review.kept'))
  })
}

/** Before a message is edited or answered again, offers to undo the turns that this replaces. False to call it off. */
export async function offerToPutBack(chatId: string, messageId: number): Promise<boolean> {
  const all = await api.checkpoints.turnsFrom({ chatId, messageId })
  const turns = all.filter(({ counts }) => counts.undoable > 0)
  if (turns.length === 0) return true
  const files = turns.flatMap((turn) => turn.files).filter(({ undone, kind }) => !undone && kind !== 'regenerable')
  const count = new Set(files.map(({ path }) => path)).size
  const byCommand = turns.some((turn) => turn.byCommand)
  const isWanted = await openDialog<boolean | undefined>((close) => (
    <PutBackDialog count={count} byCommand={byCommand} close={close} />
  ))
  if (!isWanted) return isWanted === false

  const results = []
  for (const { id } of turns.toReversed()) results.push(await api.checkpoints.undo({ turnId: id }))
  const byName = <File extends { name: string }>(some: File[]): File[] => [
    ...new Map(some.map((file) => [file.name, file])).values(),
  ]
  const skipped = byName(results.flatMap((one) => one.skipped).filter(({ reason }) => reason !== 'already'))
  const text = restoredText(translator.t, 'undo', { files: byName(results.flatMap((one) => one.files)), skipped })
  toast(text, { id: 'restored', tone: skipped.length > 0 ? 'danger' : undefined })
  return true
}

interface PutBackProps {
  count: number
  byCommand: boolean
  close(isWanted?: boolean): void
}

function PutBackDialog({ count, byCommand, close }: PutBackProps): ReactNode {
  const { t } = useTranslation()
  const footer = (
    <>
      <Button onClick={() => close()}>{t('common.cancel')}</Button>
      <Button onClick={() => close(false)}>{t('checkpoints.putBack.no')}</Button>
      <Button variant="primary" onClick={() => close(true)}>
        {t('checkpoints.putBack.yes')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('checkpoints.putBack.title')} footer={footer} onClose={() => close()}>
      <p>{t('checkpoints.putBack.body', { count })}</p>
      {byCommand && <p className="muted">{t('checkpoints.putBack.byCommand')}</p>}
    </Dialog>
  )
}
