import type { RoutineRun } from '../../shared/contract/routines.ts'
import type { Answer } from '../../shared/contract/tools.ts'
import { fail } from '../../shared/errors.ts'
import type { Database } from '../storage/database.ts'
import { createQueries, type Queries } from '../storage/queries.ts'

export interface RoutineId {
  agentId: string
  name: string
}

/** What this computer knows of a routine. */
export interface Standing extends RoutineId {
  /** The hash of the text that may run. With any other text, the routine is off. */
  approved?: string
  /** Earlier ones, which a rollback may bring back. */
  approvedBefore: string[]
  pausedBy?: 'owner' | 'failures'
  /** For a file that names no zone: this computer's at the approval, so that all processes agree. */
  zone: string
  approvedAt: number
  /** No time up to this one is due any more. */
  doneUntil: number
  /** In a row. */
  failures: number
}

export interface StoredRun extends RoutineRun {
  untold?: boolean
  /** It was the failure that paused the routine. */
  hasPaused?: boolean
  /** Left by any process, for the one that runs it. */
  answer?: Answer
  stopAs?: 'stopped' | 'unanswered'
}

export interface RoutineStore extends Pick<Queries, 'atomically'> {
  standing(routine: RoutineId): Standing | undefined
  /** Those that are approved and not paused. */
  unpaused(): Standing[]
  saveStanding(standing: Standing): void
  run(id: number): StoredRun
  addRun(run: Omit<StoredRun, 'id'>): StoredRun
  /** Does nothing if the run is gone, with its chat or its agent. */
  updateRun(id: number, changes: Partial<StoredRun>): void
  findRun(id: number): StoredRun | undefined
  runsOf(routine: RoutineId, limit: number): StoredRun[]
  running(): StoredRun[]
  untold(): StoredRun[]
  isRunningIn(chatId: string): boolean
  forgetAgent(agentId: string): void
}

export function createRoutineStore(db: Database): RoutineStore {
  const sql = createQueries(db)
  const standings = (where: string, ...values: unknown[]): Standing[] =>
    sql.column<string>(`SELECT record FROM routines WHERE ${where}`, ...values).map((record) => JSON.parse(record))
  const runs = (where: string, ...values: unknown[]): StoredRun[] =>
    sql
      .all<{ id: number; record: string }>(`SELECT id, record FROM routine_runs WHERE ${where}`, ...values)
      .map(({ id, record }) => ({ ...JSON.parse(record), id }))
  const findRun = (id: number): StoredRun | undefined => runs('id = ?', id)[0]

  function saveRun({ id, ...run }: Omit<StoredRun, 'id'> & { id?: number }): number {
    const { agentId, name, chatId, outcome, endedAt, untold = false } = run
    const values = [id, agentId, name, chatId, outcome, endedAt, Number(untold), JSON.stringify(run)]
    return sql.run('REPLACE INTO routine_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)', values)
  }

  return {
    atomically: sql.atomically,
    standing: ({ agentId, name }) => standings('agent_id = ? AND name = ?', agentId, name)[0],
    unpaused: () => standings("record ->> 'approved' IS NOT NULL AND record ->> 'pausedBy' IS NULL"),
    saveStanding: (standing) =>
      void sql.run('REPLACE INTO routines VALUES (?, ?, ?)', standing.agentId, standing.name, JSON.stringify(standing)),
    findRun,
    run(id) {
      const run = findRun(id)
      if (!run) throw fail('not-found', 'routines.errors.noSuchRun', { id })
      return run
    },
    addRun: (run) => ({ ...run, id: saveRun(run) }),
    updateRun: (id, changes) =>
      sql.atomically(() => {
        const run = findRun(id)
        if (run) saveRun({ ...run, ...changes })
      }),
    runsOf: ({ agentId, name }, limit) =>
      runs('agent_id = ? AND name = ? ORDER BY id DESC LIMIT ?', agentId, name, limit),
    running: () => runs("outcome = 'running'"),
    untold: () => runs('untold ORDER BY id'),
    isRunningIn: (chatId) => runs("chat_id = ? AND outcome = 'running'", chatId).length > 0,
    forgetAgent(agentId) {
      sql.run('DELETE FROM routines WHERE agent_id = ?', agentId)
      sql.run("DELETE FROM routine_runs WHERE agent_id = ? AND outcome != 'running'", agentId)
    },
  }
}

export function shownRun(stored: StoredRun): RoutineRun {
  const { untold: _untold, hasPaused: _hasPaused, stopAs: _stopAs, answer, ...run } = stored
  return answer ? { ...run, question: undefined, isAsking: false } : run
}
