import type { BigIntStats } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'

/** Yields the files and links under a folder, in a fixed order, with `/` in their paths. It follows no link. */
export async function* walk(
  folder: string,
  skip: (name: string, path: string) => boolean,
  prefix = '',
): AsyncGenerator<{ path: string; stats: BigIntStats }> {
  const names = (await readdir(join(folder, prefix))).filter((name) => !skip(name, prefix + name)).sort()
  const entries = await Promise.all(
    names.map(async (name) => ({
      path: prefix + name,
      stats: await lstat(join(folder, prefix, name), { bigint: true }),
    })),
  )
  for (const entry of entries) {
    if (entry.stats.isDirectory()) yield* walk(folder, skip, `${entry.path}/`)
    else if (entry.stats.isFile() || entry.stats.isSymbolicLink()) yield entry
  }
}
