import { createPacer } from './files.ts'
import { addObject, type NewObjects, type Objects } from './objects.ts'

export const MODE = { file: '100644', program: '100755', link: '120000', submodule: '160000', folder: '40000' } as const

export interface Entry {
  mode: string
  oid: string
}

export type Tree = Map<string, Entry>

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

export function encodeTree(tree: Tree): Buffer {
  // Git sorts by bytes, and a folder as if its name ended in a slash. In latin1 one character is one byte.
  const rows = [...tree].map(([name, entry]) => {
    const raw = Buffer.byteLength(name) === name.length ? name : Buffer.from(name).toString('latin1')
    return { key: isFolder(entry) ? `${raw}/` : raw, head: `${entry.mode} ${raw}\0`, oid: entry.oid }
  })
  rows.sort((a, b) => (a.key < b.key ? -1 : 1))
  const bytes = Buffer.allocUnsafe(rows.reduce((size, row) => size + row.head.length + 20, 0))
  let at = 0
  for (const { head, oid } of rows) {
    at += bytes.write(head, at, 'latin1')
    at += bytes.write(oid, at, 'hex')
  }
  return bytes
}

function decodeTree(bytes: Buffer): Tree {
  const tree: Tree = new Map()
  for (let at = 0; at < bytes.length; ) {
    const space = bytes.indexOf(0x20, at)
    const end = bytes.indexOf(0, space)
    if (space < 0 || end < 0) break
    const entry = { mode: bytes.toString('latin1', at, space), oid: bytes.toString('hex', end + 1, end + 21) }
    tree.set(bytes.toString('utf8', space + 1, end), entry)
    at = end + 21
  }
  return tree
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
    const tree = this.#trees.get(entry.oid) ?? decodeTree(await this.objects.read(entry.oid))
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
    return entry && isRegular(entry) ? this.objects.read(entry.oid) : undefined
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

  /** The tree with these files in place. The folders that this makes are put in `added`. */
  async changed(deltas: Delta[], added: NewObjects): Promise<string> {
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
          tree.set(name, { mode: MODE.folder, oid: addObject(added, 'tree', encodeTree(subtree)) })
        } else tree.delete(name)
      }
      return tree
    }
    return addObject(added, 'tree', encodeTree(await rebuild(this.root, deltas)))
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
