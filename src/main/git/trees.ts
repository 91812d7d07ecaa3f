import { createHash } from 'node:crypto'
import { createPacer } from '../base/slices.ts'
import { type Entry, MODE, type Objects, overlay, type Tree } from './objects.ts'

/** One file that differs between two trees. */
export interface Delta {
  path: string
  before?: Entry
  after?: Entry
}

export const isFolder = (entry: Entry | undefined): boolean => entry?.mode === MODE.folder
export const isRegular = (entry: Entry | undefined): boolean => entry?.mode.startsWith('100') ?? false
export const sameEntry = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.oid === b?.oid && a?.mode === b?.mode
export const byPath = (a: Delta, b: Delta): number => (a.path < b.path ? -1 : 1)
export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`)

export async function snapshotOf(objects: Objects, commit: string): Promise<Snapshot> {
  return new Snapshot(objects, (await objects.commit(commit)).tree)
}

/** The id that git gives a tree with nothing in it. */
export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904'

/**
 * A snapshot with these changes applied in memory. Its changed folders get made-up ids, not the ones that git would
 * give.
 */
export async function resultOf(base: Snapshot, deltas: Delta[], objects: Objects): Promise<Snapshot> {
  const trees = new Map<string, Tree>()
  const root = await base.changed(deltas, async (tree) => {
    const id = createHash('sha1')
      .update(JSON.stringify([...tree]))
      .digest('hex')
    trees.set(id, tree)
    return id
  })
  return new Snapshot(overlay(objects, { trees }), root)
}

/** The files of one version. It reads each folder at most once, and only those that it is asked about. */
export class Snapshot {
  readonly objects: Objects
  readonly root: Entry
  readonly #trees = new Map<string, Tree>()

  constructor(objects: Objects, treeOid: string) {
    this.objects = objects
    this.root = { mode: MODE.folder, oid: treeOid }
  }

  /** Empty for anything but a folder. */
  async children(entry: Entry | undefined): Promise<Tree> {
    if (!entry || !isFolder(entry)) return new Map()
    const tree = this.#trees.get(entry.oid) ?? (await this.objects.tree(entry.oid))
    this.#trees.set(entry.oid, tree)
    return tree
  }

  async entry(path: string): Promise<Entry | undefined> {
    let entry: Entry | undefined = this.root
    for (const name of path.split('/').filter(Boolean)) entry = (await this.children(entry)).get(name)
    return entry
  }

  async file(path: string): Promise<Entry | undefined> {
    const entry = await this.entry(path)
    return isFolder(entry) ? undefined : entry
  }

  async bytes(path: string): Promise<Buffer | undefined> {
    const entry = await this.file(path)
    return entry && isRegular(entry) ? this.objects.blob(entry.oid) : undefined
  }

  /** The file at `path`, or every file under it. */
  async files(path = ''): Promise<Map<string, Entry>> {
    const start = path.replace(/\/$/, '')
    const deltas = await this.#diff(this, start, undefined, await this.entry(start))
    return new Map(deltas.map((delta) => [delta.path, delta.after as Entry]))
  }

  diffTo(other: Snapshot): Promise<Delta[]> {
    return this.#diff(other, '', this.root, other.root)
  }

  /** The tree with these files in place. `addTree` gives an id to each folder that this makes. */
  async changed(deltas: Delta[], addTree: (tree: Tree) => Promise<string>): Promise<string> {
    const rebuild = async (folder: Entry | undefined, changes: Delta[]): Promise<Tree> => {
      const tree = new Map(await this.children(folder))
      for (const [name, group] of Map.groupBy(changes, ({ path }) => path.split('/', 1)[0] as string)) {
        const own = group.find(({ path }) => path === name)
        const inner = group.flatMap((delta) =>
          delta === own ? [] : { ...delta, path: delta.path.slice(name.length + 1) },
        )
        const subtree = inner.length > 0 && (await rebuild(tree.get(name), inner))
        if (own?.after) tree.set(name, own.after)
        else if (subtree && subtree.size > 0) {
          tree.set(name, { mode: MODE.folder, oid: await addTree(subtree) })
        } else tree.delete(name)
      }
      return tree
    }
    return addTree(await rebuild(this.root, deltas))
  }

  async #diff(other: Snapshot, start: string, from: Entry | undefined, to: Entry | undefined): Promise<Delta[]> {
    const deltas: Delta[] = []
    const pace = createPacer()
    const visit = async (path: string, a: Entry | undefined, b: Entry | undefined): Promise<void> => {
      const [before, after] = [a, b].map((entry) => (isFolder(entry) ? undefined : entry))
      if (before || after) deltas.push({ path, before, after })
      if (!isFolder(a) && !isFolder(b)) return
      await pace()
      const [left, right] = [await this.children(a), await other.children(b)]
      for (const name of new Set([...left.keys(), ...right.keys()])) {
        const [x, y] = [left.get(name), right.get(name)]
        if (!sameEntry(x, y)) await visit(path ? `${path}/${name}` : name, x, y)
      }
    }
    if (!sameEntry(from, to)) await visit(start, from, to)
    return deltas.sort(byPath)
  }
}
