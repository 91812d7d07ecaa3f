import { restoredText } from '../../shared/changes-text.ts'
import { api } from '../lib/api.ts'
import { translator } from '../lib/language.ts'
import { attempt } from '../lib/use-action.ts'
import { askChoice } from '../ui/ask.tsx'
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
  const { t } = translator
  const isWanted = await askChoice({
    title: t('checkpoints.putBack.title'),
    body: (
      <>
        <p>{t('checkpoints.putBack.body', { count })}</p>
        {turns.some((turn) => turn.byCommand) && <p className="muted">{t('checkpoints.putBack.byCommand')}</p>}
      </>
    ),
    choices: [
      { label: t('checkpoints.putBack.no'), value: false },
      { label: t('checkpoints.putBack.yes'), value: true, variant: 'primary' },
    ],
  })
  if (!isWanted) return isWanted === false

  const results = []
  for (const { id } of turns.toReversed()) results.push(await api.checkpoints.undo({ turnId: id }))
  const byName = <File extends { name: string }>(some: File[]): File[] => [
    ...new Map(some.map((file) => [file.name, file])).values(),
  ]
  const skipped = byName(results.flatMap((one) => one.skipped).filter(({ reason }) => reason !== 'already'))
  const text = restoredText(t, 'undo', { files: byName(results.flatMap((one) => one.files)), skipped })
  toast(text, { id: 'restored', tone: skipped.length > 0 ? 'danger' : undefined })
  return true
}
