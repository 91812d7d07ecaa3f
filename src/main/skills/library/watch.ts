import { existsSync, type FSWatcher, watch } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { codeOf } from '../../../shared/errors.ts'
import { IGNORED_FOLDERS, type Visit } from './walk.ts'

/** macOS and Windows watch a whole tree with one handle. Linux needs one per folder, but reports at once. */
const WATCHES_TREES = process.platform === 'darwin' || process.platform === 'win32'

export interface Watcher {
  /** `starting` until a walk has skipped no folder. `off` once the system has refused a watch, or after `close`. */
  state(): 'starting' | 'watching' | 'off'
  beginWalk(): void
  /** Call before a folder is read, so that no change falls between the reading and the watching. */
  watchFolder(visit: Visit): void
  /** Call after a whole walk, to stop watching the folders that it neither entered nor skipped. */
  endWalk(skipped: ReadonlySet<string>): void
  close(): void
}

/** There may be tens of thousands, so they share one listener, which finds its folder on `this`. */
interface Watch extends FSWatcher, Pick<Visit, 'folder' | 'outer'> {
  /** The number of the last walk that entered the folder. */
  walk: number
}

type Listener = (this: Watch, event: string, name: string | null) => void

/**
 * Reports paths that may have changed under a root, which need not exist yet. It learns the folders from the walks that are
 * made anyway, whereas a package such as chokidar would walk again and keep a record of every file.
 */
export function createWatcher(root: string, onChange: (path: string) => void): Watcher {
  const watches = new Map<string, Watch>()
  /** Watches the nearest folder above the root that exists, to see the root itself come and go. */
  let above: FSWatcher | undefined
  let walk = 0
  let state: ReturnType<Watcher['state']> = 'starting'

  const onEvent: Listener = function (_event, name) {
    if (name?.split(sep).some((part) => IGNORED_FOLDERS.has(part))) return
    onChange(this.outer ?? join(this.folder, name ?? ''))
  }

  function open(folder: string, recursive: boolean, listener: Listener): FSWatcher | undefined {
    try {
      return watch(folder, { recursive, persistent: false }, listener).on('error', () => onChange(root))
    } catch (error) {
      if (['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) return undefined
      // The system is out of watches. Give them all back, since other programs need some too.
      close()
      return undefined
    }
  }

  function close(): void {
    state = 'off'
    above?.close()
    for (const handle of watches.values()) handle.close()
    watches.clear()
  }

  return {
    state: () => state,
    beginWalk() {
      walk += 1
      if (state === 'off') return
      let parent = dirname(root)
      while (!existsSync(parent) && parent !== dirname(parent)) parent = dirname(parent)
      const [next] = relative(parent, root).split(sep)
      const previous = above
      above = open(parent, false, (_event, name) => {
        if (name === null || name === next || !existsSync(parent)) onChange(root)
      })
      previous?.close()
    },
    watchFolder({ folder, outer, isLink, isChanged }) {
      if (state === 'off' || (WATCHES_TREES && !isLink)) return
      const key = outer ? `${outer}\0${folder}` : folder
      const previous = watches.get(key)
      if (previous) previous.walk = walk
      // A changed folder may be another one of the same name, which the old handle does not watch.
      if (previous && !isChanged) return
      const handle = open(folder, WATCHES_TREES, onEvent)
      previous?.close()
      if (handle) watches.set(key, Object.assign(handle, { folder, outer, walk }))
      else watches.delete(key)
    },
    endWalk(skipped) {
      if (state === 'starting' && skipped.size === 0) state = 'watching'
      for (const [key, handle] of watches) {
        if (handle.walk === walk || skipped.has(handle.outer ?? handle.folder)) continue
        handle.close()
        watches.delete(key)
      }
    },
    close,
  }
}
