import { existsSync, type FSWatcher, watch } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { codeOf } from '../../../shared/errors.ts'
import { IGNORED_FOLDERS, type Stop } from './walk.ts'

/** macOS and Windows watch a whole tree with one handle. Linux needs one per folder, but reports at once. */
const WATCHES_TREES = process.platform === 'darwin' || process.platform === 'win32'

export interface RootWatcher {
  /** Call before a walk. */
  begin(): void
  /** Call before a folder is read, so that no change falls between the reading and the watching. */
  enter(stop: Stop): void
  /** Call after a whole walk, to let go of the folders that it neither entered nor passed over. */
  end(passedOver: ReadonlySet<string>): void
  /** False once the system has refused a watch. */
  isWorking(): boolean
  /** Whether a write has been reported by the next turn of the event loop. */
  isPrompt(): boolean
  close(): void
}

/** There may be tens of thousands, so each carries its own facts and they share their listeners. */
interface Watch extends FSWatcher, Pick<Stop, 'folder' | 'outer'> {
  /** The last walk that came by. */
  walk: number
}

type Listener = (this: Watch, event: string, name: string | null) => void

/**
 * Reports paths that may have changed under a root, which need not exist yet. It rides on the walks that are made
 * anyway: a watching library would walk again, and keep a record of every file.
 */
export function watchRoot(root: string, onChange: (path: string) => void): RootWatcher {
  const watches = new Map<string, Watch>()
  let above: FSWatcher | undefined
  let walk = 0
  let isWorking = true

  const doubtAll = (): void => onChange(root)
  const hearChange: Listener = function (_event, name) {
    if (name?.split(sep).some((part) => IGNORED_FOLDERS.has(part))) return
    onChange(this.outer ?? join(this.folder, name ?? ''))
  }

  function open(folder: string, recursive: boolean, hear: Listener): FSWatcher | undefined {
    try {
      return watch(folder, { recursive, persistent: false }, hear).on('error', doubtAll)
    } catch (error) {
      if (['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) return undefined
      // Out of watches: other programs need them too.
      isWorking = false
      close()
      return undefined
    }
  }

  function close(): void {
    above?.close()
    for (const handle of watches.values()) handle.close()
    watches.clear()
  }

  return {
    begin() {
      walk += 1
      if (!isWorking) return
      let parent = dirname(root)
      while (!existsSync(parent) && parent !== dirname(parent)) parent = dirname(parent)
      const [next] = relative(parent, root).split(sep)
      const previous = above
      above = open(parent, false, (_event, name) => {
        if (name === null || name === next || !existsSync(parent)) onChange(root)
      })
      previous?.close()
    },
    enter({ folder, outer, isLink, isChanged }) {
      if (!isWorking || (WATCHES_TREES && !isLink)) return
      const key = outer ? `${outer}\0${folder}` : folder
      const previous = watches.get(key)
      if (previous) previous.walk = walk
      // A changed folder may be another one of the same name, which the old handle does not hear.
      if (previous && !isChanged) return
      const handle = open(folder, WATCHES_TREES, hearChange)
      previous?.close()
      if (handle) watches.set(key, Object.assign(handle, { folder, outer, walk }))
      else watches.delete(key)
    },
    end(passedOver) {
      for (const [key, handle] of watches) {
        if (handle.walk === walk || passedOver.has(handle.outer ?? handle.folder)) continue
        handle.close()
        watches.delete(key)
      }
    },
    isWorking: () => isWorking,
    isPrompt: () => isWorking && process.platform === 'linux',
    close() {
      isWorking = false
      close()
    },
  }
}
