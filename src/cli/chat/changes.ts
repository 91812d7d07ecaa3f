import { caveatOn, countsText, fileCountOf, remarkOn, shownName } from '../../shared/changes-text.ts'
import type { TurnResult } from '../../shared/contract/chats.ts'
import type { FileChange, TurnChanges } from '../../shared/contract/checkpoints.ts'
import type { Invocation } from '../action.ts'
import { diffLines, type Line, paintLines, showLines } from '../diff-lines.ts'
import { type Terminal, timeText } from '../terminal.ts'

const FILES_AFTER_TURN = 10
const MARKS = { added: ['green', 'A'], changed: ['yellow', 'M'], deleted: ['red', 'D'] } as const

function headingOf({ t }: Terminal, turn: TurnChanges): string {
  return `${t('checkpoints.title', { count: fileCountOf(turn) })}: ${countsText(t, turn)}`
}

function lineOf({ t }: Terminal, file: FileChange): Line {
  const [style, mark] = MARKS[file.status]
  const remarks = [
    file.undone && t('checkpoints.undone'),
    file.waiting && t('checkpoints.review.badge'),
    remarkOn(t, file),
  ]
  const said = remarks.filter(Boolean).join('; ')
  return [style, `  ${mark} ${shownName(file).replaceAll('\n', '\\n')}${said && `  (${said})`}`]
}

/** A turn's files, each with its diff if that is wanted. */
export async function turnLines({ app, terminal }: Invocation, turn: TurnChanges, withDiffs = false): Promise<Line[]> {
  const caveat = caveatOn(terminal.t, turn)
  const lines: Line[][] = []
  for (const file of turn.files) {
    lines.push([lineOf(terminal, file)])
    if (!withDiffs || (file.kind !== 'file' && file.kind !== 'link')) continue
    const { patches } = await app.api.checkpoints.diff({ turnId: turn.id, path: file.path })
    lines.push(patches.flatMap((patch) => diffLines(patch.trimEnd())))
  }
  if (caveat) lines.push([['dim', caveat]])
  return lines.flat()
}

/** `sessions changes`. */
export async function listChanges(invocation: Invocation<{ diff?: boolean }>): Promise<void> {
  const { app, terminal, args, options } = invocation
  const turns = await app.api.checkpoints.turns({ chatId: args[0] ?? '' })
  const lines: Line[][] = []
  for (const turn of turns) {
    const name = terminal.t('checkpoints.cli.turn', { number: turn.number })
    lines.push([['bold', `${name}  ${timeText(turn.changedAt)}  ${headingOf(terminal, turn)}`]])
    lines.push(await turnLines(invocation, turn, options.diff))
  }
  terminal.result(turns, () => paintLines(terminal, lines.flat()))
  if (turns.length === 0) terminal.notice(terminal.t('checkpoints.cli.none'))
}

/** Says on stderr what a turn that has just ended did to files. */
export async function showChanges(
  invocation: Invocation,
  { chatId, messages }: TurnResult,
  staysOpen: boolean,
): Promise<void> {
  const { app, terminal } = invocation
  const { t, notice } = terminal
  const replyIds = messages.filter(({ role }) => role === 'assistant').map(({ id }) => id)
  for (const turn of await app.api.checkpoints.turns({ chatId, replyIds, maxFiles: FILES_AFTER_TURN })) {
    notice(headingOf(terminal, turn), 'bold')
    showLines(terminal, await turnLines(invocation, turn))
    const more = fileCountOf(turn) - turn.files.length
    if (more > 0) notice(`  ${t('checkpoints.cli.more', { count: more })}`)
    if (turn.counts.undoable > 0 && !turn.background)
      notice(t(`checkpoints.cli.${staysOpen ? 'undoInChat' : 'undoLater'}`, { id: chatId }))
    if (turn.counts.waiting > 0) notice(t('checkpoints.cli.keepHint', { id: turn.id }), 'yellow')
  }
}
