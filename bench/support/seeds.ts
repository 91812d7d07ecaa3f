import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { MIGRATIONS } from '../../src/main/storage/migrations/index.ts'

/** The folder that `build` fills, once for each name and database format. Copy it before changing it. */
export async function seeded(seeds: string, name: string, build: (folder: string) => unknown): Promise<string> {
  const folder = join(seeds, `${name}-format-${MIGRATIONS.length}`)
  if (existsSync(folder)) return folder
  mkdirSync(seeds, { recursive: true })
  const partial = mkdtempSync(`${folder}-partial-`)
  await build(partial)
  renameSync(partial, folder)
  return folder
}
