import type { PreviewFile } from '../../shared/contract/previews.ts'
import { outcomeOf } from '../../shared/errors.ts'
import { MAX_PATHS } from '../../shared/previews.ts'
import type { LocalFiles } from '../ui/markdown/local-files.ts'

/** Each start of a name that is being streamed is looked for too, so what is remembered needs a bound. */
const KEPT_PATHS = 5000

export interface FileIndex extends Pick<LocalFiles, 'get' | 'watch'> {
  /** Looks again for all that is being watched. */
  refresh(): void
}

/** Asks for the paths that are on the screen in one request, and remembers the answers for rows that come back. */
export function createFileIndex(find: (paths: string[]) => Promise<(PreviewFile | null)[]>): FileIndex {
  const known = new Map<string, PreviewFile | null>()
  const watchers = new Set<{ paths: string[]; onChange(): void }>()
  const wanted = new Set<string>()
  const watched = (): string[] => [...watchers].flatMap(({ paths }) => paths)
  let isAsking = false

  async function ask(paths: string[]): Promise<void> {
    for (const path of paths) wanted.add(path)
    if (isAsking) return
    isAsking = true
    await Promise.resolve()
    while (wanted.size > 0) {
      const batch = [...wanted.values().take(MAX_PATHS)]
      for (const path of batch) wanted.delete(path)
      const found = await outcomeOf(() => find(batch))
      for (const [index, path] of batch.entries()) remember(path, (found.ok && found.value[index]) || null)
      for (const { onChange } of watchers) onChange()
    }
    isAsking = false
    if (known.size <= KEPT_PATHS) return
    const kept = new Set(watched())
    for (const path of known.keys()) if (!kept.has(path)) known.delete(path)
  }

  function remember(path: string, file: PreviewFile | null): void {
    const before = known.get(path)
    // The same object stands for the same file, so that nothing is drawn again.
    if (!file || before?.version !== file.version || before.path !== file.path) known.set(path, file)
  }

  return {
    get: (path) => known.get(path),
    watch(paths, onChange) {
      const watcher = { paths, onChange }
      if (paths.length > 0) watchers.add(watcher)
      void ask(paths)
      return () => void watchers.delete(watcher)
    },
    refresh: () => void ask(watched()),
  }
}
