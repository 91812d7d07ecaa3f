import { existsSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'

/** Stands for a world's root in a fixture home. */
export const MADE_UP_ROOT = '/example'

export const databasesIn = (home: string): string[] =>
  ['prentice.db', 'checkpoints/checkpoints.db'].map((name) => join(home, name)).filter((file) => existsSync(file))

/** Replaces each place with another, wherever the databases of a closed home name it. */
export function movePlaces(home: string, places: Record<string, string>): void {
  for (const file of databasesIn(home)) {
    const db = new Sqlite(file)
    const columns = db
      .prepare<[], { table: string; column: string }>(
        `SELECT tables.name AS "table", columns.name AS "column" FROM pragma_table_list AS tables,
         pragma_table_info(tables.name) AS columns WHERE tables.strict AND columns.type = 'TEXT'`,
      )
      .all()
    db.transaction(() => {
      for (const { table, column } of columns) {
        const update = db.prepare(`UPDATE ${table} SET ${column} = replace(${column}, ?, ?) WHERE instr(${column}, ?)`)
        for (const [from, to] of Object.entries(places)) update.run(from, to, from)
      }
    })()
    db.close()
  }
}
