import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { unzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { ZipFile } from 'yazl'
import { MANIFEST } from '../../src/main/system/home-data.ts'
import { tryOr } from '../../src/shared/errors.ts'

/** What a home rebuilds, or needs only while it is open. */
const LEFT_OUT = /^(cache|locks|logs|checkpoints\/locks)\//

export function tablesOf(file: string): Map<string, unknown[][]> {
  const db = new Sqlite(file)
  const names = db.prepare<[], string>('SELECT name FROM pragma_table_list WHERE strict').pluck().all()
  const tables = new Map(names.map((name) => [name, db.prepare<[], unknown[]>(`SELECT * FROM ${name}`).raw().all()]))
  db.close()
  return tables
}

/** All the text in a file. Git's objects are compressed, and a database parts a long value between its pages. */
function textOf(file: string): string {
  if (file.endsWith('.pack')) throw new Error(`${file} cannot be searched for places on this machine`)
  const values = file.endsWith('.db') ? [...tablesOf(file).values()].flat(2) : []
  return [readFileSync(file), ...values]
    .flatMap((value) => (Buffer.isBuffer(value) ? [value, tryOr(() => unzipSync(value), '')] : [value]))
    .join('\n')
}

/** Zips a home, unless it holds any of the banned words. With the manifest, the archive is a backup too. */
export async function archive(home: string, banned: string[]): Promise<Buffer> {
  const zip = new ZipFile()
  zip.addBuffer(Buffer.from(JSON.stringify({ format: MANIFEST.format })), MANIFEST.name)
  for (const path of readdirSync(home, { recursive: true, encoding: 'utf8' }).sort()) {
    const [name, file] = [path.replaceAll(sep, '/'), join(home, path)]
    const stats = statSync(file)
    if (!stats.isFile() || LEFT_OUT.test(name)) continue
    const text = `${name}\n${textOf(file)}`.toLowerCase()
    const found = banned.find((word) => text.includes(word.toLowerCase()))
    if (found) throw new Error(`${name} names a place on this machine: ${found}`)
    zip.addBuffer(readFileSync(file), name, { mode: stats.mode })
  }
  zip.end()
  return buffer(zip.outputStream)
}
