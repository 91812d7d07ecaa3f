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

interface Watch {
  handle: FSWatcher
  owner: string
  walk: number
}

/**
 * Reports paths that may have changed under a root, which need not exist yet. It rides on the walks that are made
 * anyway: a watching library would walk again, and keep a record of every file.
 */
export function watchRoot(root: string, onChange: (path: string) => void): RootWatcher {
  const watches = new Map<string, Watch>()
  let above: FSWatcher | undefined
  let walk = 0
  let isWorking = true

  function open(folder: string, recursive: boolean, hear: (name: string | null) => void): FSWatcher | undefined {
    try {
      return watch(folder, { recursive, persistent: false }, (_, name) => hear(name)).on('error', () => onChange(root))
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
    for (const { handle } of watches.values()) handle.close()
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
      above = open(parent, false, (name) => {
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
      const handle = open(folder, WATCHES_TREES, (name) => {
        if (!name?.split(sep).some((part) => IGNORED_FOLDERS.has(part))) onChange(outer ?? join(folder, name ?? ''))
      })
      previous?.handle.close()
      if (handle) watches.set(key, { handle, owner: outer ?? folder, walk })
      else watches.delete(key)
    },
    end(passedOver) {
      for (const [key, { handle, owner, walk: seen }] of watches) {
        if (seen === walk || passedOver.has(owner)) continue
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
