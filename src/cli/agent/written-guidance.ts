import { restoredText } from '../../shared/changes-text.ts'
import type { TurnChanges } from '../../shared/contract/checkpoints.ts'
import { fail } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'
import { turnLines } from '../chat/changes.ts'
import { isYes, type Terminal } from '../terminal.ts'

// Instruction files and skills that a turn wrote wait for the owner among the agent's own changes.

const SHORTEST_PREFIX = 4
const NAMED_FILES = 5

type Call = Invocation<{ yes?: boolean }>

export function intentOf({ t }: Terminal, { folder, files }: TurnChanges): string {
  const names = files.slice(0, NAMED_FILES).map(({ name }) => name)
  return t('checkpoints.cli.waiting', { folder, names: names.join(', ') + (files.length > NAMED_FILES ? ', …' : '') })
}

/** The waiting turn whose id is, or begins with, the command's argument. */
export async function waitingTurnOf({ app, args: [typed = ''] }: Call): Promise<TurnChanges | undefined> {
  if (typed.length < SHORTEST_PREFIX) return undefined
  const turns = (await app.api.checkpoints.waiting()).filter(({ id }) => id.startsWith(typed.toLowerCase()))
  if (turns.length > 1)
    throw fail('invalid', 'gate.cli.ambiguousId', { typed, ids: turns.map(({ id }) => id).join(', ') })
  return turns[0]
}

export async function showTurn(call: Call, turn: TurnChanges): Promise<void> {
  const { terminal } = call
  const lines = (await turnLines(call, turn, true)).map((line) => terminal.paint(...line))
  terminal.result(turn, () => [terminal.paint('bold', intentOf(terminal, turn)), ...lines].join('\n'))
}

export async function keepTurn(call: Call, turn: TurnChanges): Promise<void> {
  const { app, terminal, options } = call
  terminal.notice(intentOf(terminal, turn), 'bold')
  for (const [style, text] of await turnLines(call, turn, true)) terminal.notice(text, style)
  if (!options.yes && !isYes(await terminal.ask(`${terminal.t('checkpoints.review.keep')}? [y/N]`))) {
    throw fail('conflict', terminal.interactive ? 'gate.cli.notApplied' : 'gate.cli.needsYes')
  }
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
