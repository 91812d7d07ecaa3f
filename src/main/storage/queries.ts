import type { Statement } from 'better-sqlite3'
import type { Database } from './database.ts'

export interface Queries {
  all<Row>(sql: string, ...values: unknown[]): Row[]
  one<Row>(sql: string, ...values: unknown[]): Row | undefined
  /** The first column of every row. */
  column<Value>(sql: string, ...values: unknown[]): Value[]
  /** Returns the id of the row inserted, if any. */
  run(sql: string, ...values: unknown[]): number
  /** Takes the write lock first, so that what `work` reads is still true when it writes. It can be nested. */
  atomically<Value>(work: () => Value): Value
}

/** Prepares each statement on its first use only. */
export function createQueries(db: Database): Queries {
  const statements = new Map<string, Statement>()
  function prepared(sql: string): Statement {
    const statement = statements.get(sql) ?? db.prepare(sql)
    statements.set(sql, statement)
    return statement
  }
  const transaction = db.transaction((work: () => unknown) => work())
  return {
    all: (sql, ...values) => prepared(sql).all(...values) as never,
    one: (sql, ...values) => prepared(sql).get(...values) as never,
    column: (sql, ...values) =>
      prepared(sql)
        .pluck()
        .all(...values) as never,
    run: (sql, ...values) => Number(prepared(sql).run(...values).lastInsertRowid),
    atomically: (work) => transaction.immediate(work) as never,
  }
}
