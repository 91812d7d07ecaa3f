import { statSync, watch } from 'node:fs'
import { basename, dirname } from 'node:path'

const inodeOf = (path: string): bigint | undefined => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino

/**
 * On Linux a file is read-only through a mount, which it loses when it is replaced or removed from outside, as many
 * editors do when they save. The signal then aborts, so that the job can be ended.
 */
export function watchReplacement(paths: string[]): { signal: AbortSignal; close(): void } {
  const replaced = new AbortController()
  const files = paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
  const watchers = files.map((path) => {
    const inode = inodeOf(path)
    const why = `The job was ended because ${path} was replaced, which the sandbox could then no longer guard. Start it again if it is still needed.`
    const end = (): void => replaced.abort(new Error(why))
    return watch(dirname(path), (_, name) => name === basename(path) && inodeOf(path) !== inode && end()).on(
      'error',
      end,
    )
  })
  return { signal: replaced.signal, close: () => watchers.forEach((watcher) => watcher.close()) }
}
