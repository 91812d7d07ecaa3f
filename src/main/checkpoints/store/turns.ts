import type { SkipReason, TurnChanges } from '../../../shared/contract/checkpoints.ts'
import { fail } from '../../../shared/errors.ts'
import type { Queries } from '../../storage/queries.ts'
import type { TurnRef } from '../service.ts'
import { type Step, withStep } from '../state.ts'

export type Turn = Omit<TurnChanges, 'counts' | 'files'>

/** What a turn did to one path, and what has become of that. The columns are explained in `database.ts`. */
export interface Change {
  turnId: string
  path: string
  steps: Step[]
  restored?: Step
  planned?: Step
  undone: boolean
  told: boolean
  skipped?: SkipReason
  guidance?: string
}

export interface Turns {
  get(id: string): Turn
  /** `where` is SQL on the table's columns. */
  find(where: string, ...values: unknown[]): Turn[]
  /** In the order of their turns, and then of their paths. */
  changes(where: string, ...values: unknown[]): Change[]
  open(turn: TurnRef): void
  addStep(turnId: string, path: string, step: Step, guidance?: string): void
  save(change: Change): void
}

/** SQL for the changes that other chats must not see yet. */
export const UNREVIEWED = 'guidance IS NOT NULL AND NOT undone'

/** Joins a turn's id and a job's number into the id under which the job's changes are listed. */
export const BACKGROUND_MARK = '-job-'

/** The steps that the next Undo or Redo reverses. */
export function stepsInForce({ steps, restored }: Change): Step[] {
  return restored ? [restored] : steps
}

type TurnRow = Omit<Turn, 'undoneAt' | 'interrupted' | 'byCommand' | 'background'> & {
  undoneAt: number | null
  interrupted: number
  byCommand: number
}
type ChangeRow = Record<'turn_id' | 'path' | 'steps', string> &
  Record<'restored' | 'planned' | 'guidance', string | null> &
  Record<'undone' | 'told', number> & { skipped: SkipReason | null }

const TURN_COLUMNS = `id, chat_id chatId, number, message_id messageId, reply_id replyId, folder, changed_at changedAt,
  undone_at undoneAt, interrupted, by_command byCommand`

export function createTurns(queries: Queries): Turns {
  const find: Turns['find'] = (where, ...values) =>
    queries.all<TurnRow>(`SELECT ${TURN_COLUMNS} FROM turns WHERE ${where} ORDER BY rowid`, ...values).map(turnOf)

  const changes: Turns['changes'] = (where, ...values) =>
    queries
      .all<ChangeRow>(
        `SELECT changes.* FROM changes JOIN turns ON id = turn_id WHERE ${where} ORDER BY turns.rowid, path`,
        ...values,
      )
      .map(changeOf)

  function save({ turnId, path, steps, restored, planned, undone, told, skipped, guidance }: Change): void {
    if (steps.length === 0) return void queries.run('DELETE FROM changes WHERE turn_id = ? AND path = ?', turnId, path)
    const json = [steps, restored, planned].map((value) => JSON.stringify(value) ?? null)
    const rest = [Number(undone), Number(told), skipped ?? null, guidance ?? null]
    queries.run('INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', turnId, path, ...json, ...rest)
  }

  return {
    find,
    changes,
    save,
    get(id) {
      const [turn] = find('id = ?', id)
      if (!turn) throw fail('not-found', 'checkpoints.errors.gone')
      return turn
    },
    open({ id, chatId, messageId, replyId, folder }) {
      queries.run(
        `INSERT INTO turns (id, chat_id, number, message_id, reply_id, folder, changed_at)
         VALUES (@id, @chatId, (SELECT ifnull(max(number), 0) + 1 FROM turns WHERE chat_id = @chatId), @messageId, @replyId, @folder, @now)
         ON CONFLICT DO UPDATE SET reply_id = max(reply_id, @replyId), changed_at = @now`,
        { id, chatId, messageId, replyId, folder, now: Date.now() },
      )
    },
    addStep(turnId, path, step, guidance) {
      const row = queries.one<ChangeRow>('SELECT * FROM changes WHERE turn_id = ? AND path = ?', turnId, path)
      const known = row && changeOf(row)
      const earlier = known && !known.undone ? stepsInForce(known) : []
      const steps = withStep(earlier, step)
      save({ turnId, path, steps, undone: false, told: false, guidance: guidance ?? known?.guidance })
    },
  }
}

function turnOf({ undoneAt, interrupted, byCommand, ...row }: TurnRow): Turn {
  const background = row.id.includes(BACKGROUND_MARK) || undefined
  return {
    ...row,
    undoneAt: undoneAt ?? undefined,
    interrupted: Boolean(interrupted),
    byCommand: Boolean(byCommand),
    background,
  }
}

function changeOf(row: ChangeRow): Change {
  return {
    turnId: row.turn_id,
    path: row.path,
    steps: JSON.parse(row.steps),
    restored: row.restored ? JSON.parse(row.restored) : undefined,
    planned: row.planned ? JSON.parse(row.planned) : undefined,
    undone: Boolean(row.undone),
    told: Boolean(row.told),
    skipped: row.skipped ?? undefined,
    guidance: row.guidance ?? undefined,
  }
}
