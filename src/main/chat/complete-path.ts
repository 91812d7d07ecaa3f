import { readdir } from 'node:fs/promises'
import { join } from 'node:path'

const MATCHES = 30
/** The search goes breadth first, and stops after this many files and folders. */
const MAX_VISITED = 20_000
/** Folders that are entered only when typed out. */
const BULK = /^(\..*|node_modules|__pycache__|venv|target|dist|out|build|Library|AppData)$/

/** The paths under `folder` whose name holds what follows the last slash of `query`: near ones and prefixes first. */
export async function completePath(folder: string, query: string): Promise<string[]> {
  const typed = query.replaceAll('\\', '/')
  const start = typed.slice(0, typed.lastIndexOf('/') + 1)
  const wanted = typed.slice(start.length).toLowerCase()
  const starting: string[] = []
  const holding: string[] = []
  const folders = [start]
  let visited = 0
  for (const inside of folders) {
    // A folder that is missing or closed to the user has nothing to offer.
    const entries = await readdir(join(folder, inside), { withFileTypes: true }).catch(() => [])
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.name.startsWith('.') && !wanted.startsWith('.')) continue
      const path = inside + entry.name + (entry.isDirectory() ? '/' : '')
      const at = entry.name.toLowerCase().indexOf(wanted)
      if (at >= 0) (at === 0 ? starting : holding).push(path)
      if (wanted && entry.isDirectory() && !BULK.test(entry.name)) folders.push(path)
    }
    visited += entries.length
    if (starting.length >= MATCHES || visited >= MAX_VISITED) break
  }
  return [...starting, ...holding].slice(0, MATCHES)
}
