import type { Stats } from 'node:fs'
import { dirname, sep } from 'node:path'
import { codeOf } from '../../../shared/errors.ts'
import { startSlices } from '../../base/slices.ts'
import { namesIn, statOf, targetOfLink } from '../disk.ts'
import { LEADS_TO_SKILLS } from '../review/guidance.ts'
import { type FileState, isCopied } from '../state.ts'
import type { FolderNode, Node } from '../store/snapshots.ts'
import { fileStateOf, isUnchanged, MODE_BITS } from './capture.ts'
import { isRegenerable } from './regenerable.ts'

/** Files and folders under one path. A command waits for two looks at each. */
export const MAX_ENTRIES = 200_000

export interface WalkOptions {
  previous: Node | undefined
  /** After a call, each folder is looked into or left out as it was before, whatever the call put into it. */
  phase: 'before' | 'after'
  /** Nothing is left out as regenerable. */
  isWhole?: boolean
  /** Prentice's own folder, which is never looked into. */
  home: string
  signal?: AbortSignal
}

export interface Walk {
  root: Node | undefined
  /** The files that are new or changed. Their nodes have no content yet. */
  fresh: { path: string; stats: Stats; node: FileState }[]
  /** The size of the files that the store already has copies of. */
  copiedBytes: number
  hasTooMany: boolean
}

/** Looks at the times and sizes of all under a path, and reads no file. What has not changed is shared with `previous`. */
export async function walk(top: string, { previous, phase, isWhole, home, signal }: WalkOptions): Promise<Walk> {
  const slice = startSlices(signal)
  const found: Walk = { root: undefined, fresh: [], copiedBytes: 0, hasTooMany: false }
  let entries = 0

  function leafAt(path: string, stats: Stats, known: Node | undefined): Node | undefined {
    if (stats.isSymbolicLink()) {
      const target = targetOfLink(path)
      return known?.kind === 'link' && known.target === target ? known : { kind: 'link', target }
    }
    // Sockets, pipes and devices hold nothing.
    if (!stats.isFile()) return undefined
    if (isUnchanged(known, stats) && isCopied(known)) {
      found.copiedBytes += known.size
      return known
    }
    const node = fileStateOf(stats)
    found.fresh.push({ path, stats, node })
    return node
  }

  function whyLeftOut(path: string, names: string[], known: FolderNode | undefined): FolderNode['leftOut'] {
    if (phase === 'after' && known) return known.leftOut
    if (path === top || isWhole) return undefined
    // A tag makes no cache of a folder of work that it turns up in, nor of one where it would hide a skill from review.
    if (names.includes('CACHEDIR.TAG')) {
      const mayHoldSkills = LEADS_TO_SKILLS.test(path.slice(dirname(top).length)) && !names.includes('pyvenv.cfg')
      if (known?.children?.size || mayHoldSkills) return undefined
    }
    return isRegenerable(path, names) ? 'regenerable' : undefined
  }

  async function folderAt(path: string, stats: Stats, before: Node | undefined): Promise<FolderNode> {
    const known = before?.kind === 'folder' ? before : undefined
    const mode = stats.mode & MODE_BITS
    const closed = (leftOut: FolderNode['leftOut']): FolderNode =>
      known && known.leftOut === leftOut && known.mode === mode ? known : { kind: 'folder', mode, leftOut }
    // What was there before a call is always looked at again, however much the call has added.
    if (path === home || (found.hasTooMany && !(phase === 'after' && known))) return closed('unread')
    const children = new Map<string, Node>()
    let isSame = known?.mode === mode
    try {
      const names = namesIn(path)
      const leftOut = whyLeftOut(path, names, known)
      if (leftOut) return closed(leftOut)
      entries += names.length
      found.hasTooMany ||= entries > MAX_ENTRIES
      if (found.hasTooMany && phase === 'before') return closed('unread')
      const prefix = path.endsWith(sep) ? path : path + sep
      for (const name of names) {
        if (slice.isOver()) await slice.next()
        const [at, was] = [prefix + name, known?.children?.get(name)]
        const inside = statOf(at)
        const child = inside && (inside.isDirectory() ? await folderAt(at, inside, was) : leafAt(at, inside, was))
        if (child) children.set(name, child)
        isSame &&= child === was
      }
    } catch (error) {
      if (signal?.aborted || !codeOf(error)?.startsWith('E')) throw error
      return closed('unread')
    }
    return known && isSame && known.children?.size === children.size ? known : { kind: 'folder', mode, children }
  }

  const stats = statOf(top)
  found.root = stats && (stats.isDirectory() ? await folderAt(top, stats, previous) : leafAt(top, stats, previous))
  return found
}
