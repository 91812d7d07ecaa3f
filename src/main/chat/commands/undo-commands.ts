import { resolve } from 'node:path'
import { hasOtherVersion, restoredText } from '../../../shared/changes-text.ts'
import type { FileChange, TurnChanges } from '../../../shared/contract/checkpoints.ts'
import { fail } from '../../../shared/errors.ts'
import { isInside } from '../../base/paths.ts'
import { type CommandContext, ownersApi } from './command.ts'

const LISTED_FILES = 40

type Direction = 'undo' | 'redo'

export const undoFiles = (context: CommandContext): Promise<void> => restore(context, 'undo')
export const redoFiles = (context: CommandContext): Promise<void> => restore(context, 'redo')

/** `[turn] [path…] [--copy]`. A path with spaces goes in quotes. */
function parse(args: string): { number?: number; names: string[]; asCopies: boolean } {
  const words = Array.from(
    args.matchAll(/"([^"]+)"|'([^']+)'|\S+/g),
    ([word, double, single]) => double ?? single ?? word,
  )
  const number = /^\d+(\s|$)/.test(args.trim()) ? Number(words.shift()) : undefined
  return { number, names: words.filter((word) => word !== '--copy'), asCopies: words.includes('--copy') }
}

/** A conflict can be cleared up and tried again, so it keeps its turn the one to undo. The other reasons do not. */
function isOpen({ undone, skipped, kind }: FileChange, direction: Direction): boolean {
  return undone === (direction === 'redo') && kind !== 'regenerable' && skipped !== 'already' && skipped !== 'not-kept'
}

async function restore({ conversation, args, t, print }: CommandContext, direction: Direction): Promise<void> {
  const { checkpoints } = ownersApi(conversation)
  const { number, names, asCopies } = parse(args)
  const turns = await checkpoints.turns({ chatId: conversation.chatId })
  const byRecency =
    direction === 'undo'
      ? turns.filter(({ background }) => !background)
      : turns.toSorted((a, b) => (a.undoneAt ?? 0) - (b.undoneAt ?? 0))
  const turn = (number === undefined ? byRecency : turns).findLast((one) =>
    number === undefined ? filesNamed(one, names).some((file) => isOpen(file, direction)) : one.number === number,
  )
  if (!turn && number !== undefined) throw fail('not-found', 'checkpoints.errors.noSuchTurn', { number })
  if (!turn) throw fail('not-found', `checkpoints.errors.nothingTo.${direction}`)
  const unknown = names.find((name) => filesNamed(turn, [name]).length === 0)
  if (unknown) throw fail('not-found', 'checkpoints.errors.notChanged', { name: unknown })
  const turnId = turn.id
  const files = filesNamed(turn, names)

  if (asCopies) {
    const wanted = files.filter((file) => hasOtherVersion(file) && (names.length > 0 || file.skipped === 'conflict'))
    if (wanted.length === 0) throw fail('not-found', `checkpoints.errors.nothingTo.${direction}`)
    const copies = []
    for (const { path } of wanted) copies.push(...(await checkpoints.saveCopies({ turnId, path })))
    return print(copies.map((path) => t('checkpoints.savedCopy', { path })).join('\n'))
  }

  const paths = names.length > 0 ? files.map(({ path }) => path) : undefined
  const restored = await checkpoints[direction]({ turnId, paths })
  const lines = [
    ...restored.skipped.map(({ name, reason, cause }) =>
      [`  ${name}`, t(`checkpoints.skipped.${reason}`), cause ?? []].flat().join(': '),
    ),
    ...restored.files.map(({ name, merged }) => `  ${name}${merged ? `: ${t('checkpoints.merged')}` : ''}`),
  ]
  const more = lines.splice(LISTED_FILES).length
  if (more > 0) lines.push(`  ${t('checkpoints.cli.more', { count: more })}`)
  if (restored.skipped.some(({ reason }) => reason === 'conflict')) {
    lines.push(t('checkpoints.cli.copyHint', { command: direction, number: turn.number }))
  }
  if (restored.files.length === 0) throw fail('conflict', 'checkpoints.errors.notRestored', { files: lines.join('\n') })
  print([restoredText(t, direction, restored), ...lines].join('\n'))
}

function filesNamed({ files, folder }: TurnChanges, names: string[]): FileChange[] {
  const places = names.map((name) => resolve(folder, name))
  return names.length === 0 ? files : files.filter(({ path }) => places.some((place) => isInside(path, place)))
}
