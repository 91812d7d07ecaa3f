import { restoredText } from '../../shared/changes-text.ts'
import type { TurnChanges } from '../../shared/contract/checkpoints.ts'
import { fail } from '../../shared/errors.ts'
import { confirmed, type Invocation } from '../action.ts'
import { turnLines } from '../chat/changes.ts'
import { paintLines, showLines } from '../diff-lines.ts'
import { notConfirmed } from '../review.ts'
import type { Terminal } from '../terminal.ts'
import { byIdPrefix, SHORTEST_PREFIX } from './proposal-id.ts'

// Instruction files and skills that a turn wrote wait for the owner among the agent's own changes.

const NAMED_FILES = 5

type Call = Invocation<{ yes?: boolean }>

export function intentOf({ t }: Terminal, { folder, files }: TurnChanges): string {
  const names = files.slice(0, NAMED_FILES).map(({ name }) => name)
  return t('checkpoints.cli.waiting', { folder, names: names.join(', ') + (files.length > NAMED_FILES ? ', …' : '') })
}

/** The waiting turn whose id is, or begins with, the command's argument. */
export async function waitingTurnOf({ app, args: [typed = ''] }: Call): Promise<TurnChanges | undefined> {
  if (typed.length < SHORTEST_PREFIX) return undefined
  return byIdPrefix(await app.api.checkpoints.waiting(), typed)
}

export async function showTurn(call: Call, turn: TurnChanges): Promise<void> {
  const { terminal } = call
  const lines = await turnLines(call, turn, true)
  terminal.result(turn, () => paintLines(terminal, [['bold', intentOf(terminal, turn)], ...lines]))
}

export async function keepTurn(call: Call, turn: TurnChanges): Promise<void> {
  const { app, terminal } = call
  terminal.notice(intentOf(terminal, turn), 'bold')
  showLines(terminal, await turnLines(call, turn, true))
  if (!(await confirmed(call, `${terminal.t('checkpoints.review.keep')}? [y/N]`))) throw notConfirmed(terminal)
  await app.api.checkpoints.keep({ turnId: turn.id })
  terminal.notice(terminal.t('checkpoints.review.kept'), 'green')
  terminal.result({ id: turn.id, status: 'applied' }, () => '')
}

export async function undoTurn({ app, terminal }: Call, { id, files }: TurnChanges): Promise<void> {
  const restored = await app.api.checkpoints.undo({ turnId: id, paths: files.map(({ path }) => path) })
  const left = restored.skipped.map(({ name, reason }) => `  ${name}: ${terminal.t(`checkpoints.skipped.${reason}`)}`)
  if (restored.files.length === 0) throw fail('conflict', 'checkpoints.errors.notRestored', { files: left.join('\n') })
  terminal.notice([restoredText(terminal.t, 'undo', restored), ...left].join('\n'))
  terminal.result(restored, () => '')
}
