import { createHash } from 'node:crypto'

export const MODE = {
  file: '100644',
  program: '100755',
  link: '120000',
  submodule: '160000',
  folder: '040000',
} as const

export interface Entry {
  mode: string
  oid: string
}

export type Tree = Map<string, Entry>

export interface Commit {
  tree: string
  parents: string[]
  author: string
  time: Date
  message: string
}

export const APP_AUTHOR = 'Prentice'
export const COMMIT_EMAIL = 'prentice@localhost'

export interface Objects {
  blob(oid: string): Promise<Buffer>
  /** `like` is a tree that probably has the same names, which can make the reading quicker. */
  tree(oid: string, like?: Tree): Promise<Tree>
  commit(oid: string): Promise<Commit>
}

/** File contents that are not in the repository yet, by id. */
export type NewBlobs = Map<string, Buffer>

/** Objects that are in memory, by id. */
export interface InMemoryObjects {
  blobs?: NewBlobs
  trees?: Map<string, Tree>
  commits?: Map<string, Commit>
}

/** The same as isomorphic-git's `hashBlob`, which is too slow to load before a run's first request. */
export const blobId = (bytes: Uint8Array): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')

export function addBlob(blobs: NewBlobs, bytes: Buffer): string {
  const oid = blobId(bytes)
  blobs.set(oid, bytes)
  return oid
}

export function overlay(objects: Objects, held: InMemoryObjects): Objects {
  return {
    blob: async (oid) => held.blobs?.get(oid) ?? objects.blob(oid),
    tree: async (oid) => held.trees?.get(oid) ?? objects.tree(oid),
    commit: async (oid) => held.commits?.get(oid) ?? objects.commit(oid),
  }
}
