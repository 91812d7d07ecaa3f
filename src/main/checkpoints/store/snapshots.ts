import { startSlices } from '../../base/slices.ts'
import type { Queries } from '../../storage/queries.ts'
import type { FileState, FolderState, LinkState, State } from '../state.ts'
import type { Contents } from './contents.ts'

/** A folder that is not scanned again within this time gives its memory back. */
const CACHED_MS = 5 * 60 * 1000

/** A path and all below it. Snapshots share the folders that are the same in both, in memory and in the store. */
export type Node = FileState | LinkState | FolderNode

export interface FolderNode extends FolderState {
  children?: Map<string, Node>
  /** The content that holds `children`, once they are stored. */
  listing?: string
}

export interface Snapshots {
  /** Stores the listings that are new, and gives the text that `load` takes. */
  save(root: Node | undefined): Promise<string>
  load(saved: string): Promise<Node | undefined>
  /** The latest snapshot of a folder, whose files need not be read again unless their times have changed. */
  latest(path: string): Promise<Node | undefined>
  setLatest(path: string, chatId: string, root: Node | undefined): Promise<void>
}

export function stateOf(node: Node | undefined): State | undefined {
  return node?.kind === 'folder' ? { kind: 'folder', mode: node.mode, leftOut: node.leftOut } : node
}

export function createSnapshots(queries: Queries, contents: Contents): Snapshots {
  const cache = new Map<string, { saved: string; root: Node | undefined; expiry: NodeJS.Timeout }>()
  const withoutChildren = (node: Node): Node => (node.kind === 'folder' ? { ...node, children: undefined } : node)

  async function save(root: Node | undefined): Promise<string> {
    const slice = startSlices()
    async function store(folder: FolderNode): Promise<void> {
      const entries: [string, Node][] = []
      for (const [name, child] of folder.children ?? []) {
        if (child.kind === 'folder' && child.children && !child.listing) await store(child)
        entries.push([name, withoutChildren(child)])
      }
      folder.listing = contents.add(Buffer.from(JSON.stringify(entries)))
      if (slice.isOver()) await slice.next()
    }
    if (root?.kind === 'folder' && root.children && !root.listing) await store(root)
    contents.flush()
    return JSON.stringify(root ? withoutChildren(root) : null)
  }

  async function load(saved: string): Promise<Node | undefined> {
    const slice = startSlices()
    const root = (JSON.parse(saved) as Node | null) ?? undefined
    const queue = root?.kind === 'folder' ? [root] : []
    for (const folder of queue) {
      if (!folder.listing) continue
      folder.children = new Map(JSON.parse(contents.read(folder.listing).toString()))
      for (const child of folder.children.values()) if (child.kind === 'folder') queue.push(child)
      if (slice.isOver()) await slice.next()
    }
    return root
  }

  return {
    save,
    load,
    async latest(path) {
      // Another process may have scanned it since, or dropped it.
      const [saved] = queries.column<string>('SELECT root FROM snapshots WHERE path = ?', path)
      if (saved === undefined) return undefined
      const cached = cache.get(path)
      return cached?.saved === saved ? cached.root : load(saved)
    },
    async setLatest(path, chatId, root) {
      const saved = await save(root)
      queries.run('INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)', path, chatId, Date.now(), saved)
      clearTimeout(cache.get(path)?.expiry)
      cache.set(path, { saved, root, expiry: setTimeout(() => cache.delete(path), CACHED_MS).unref() })
    },
  }
}
