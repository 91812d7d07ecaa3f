import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { deflateSync, inflateSync } from 'node:zlib'
import { codeOf, fail } from '../../../shared/errors.ts'
import { createPacer, flushFiles, readIfThere, replaceFile } from './files.ts'

export interface GitObject {
  type: 'blob' | 'tree' | 'commit'
  bytes: Buffer
}

/** Objects that are not in the repository yet, by id. */
export type NewObjects = Map<string, GitObject>

export interface Objects {
  /** With `once`, a packed object is not worth keeping unpacked. */
  read(oid: string, options?: { once: boolean }): Promise<Buffer>
}

const MAX_UNPACKED_BYTES = 1024 * 1024

const headerOf = ({ type, bytes }: GitObject): string => `${type} ${bytes.length}\0`
const looseFile = (folder: string, oid: string): string => join(folder, oid.slice(0, 2), oid.slice(2))
const toLoose = (object: GitObject): Buffer => deflateSync(Buffer.concat([Buffer.from(headerOf(object)), object.bytes]))

export function oidOf(object: GitObject): string {
  return createHash('sha1').update(headerOf(object)).update(object.bytes).digest('hex')
}

export function addObject(objects: NewObjects, type: GitObject['type'], bytes: Buffer): string {
  const oid = oidOf({ type, bytes })
  objects.set(oid, { type, bytes })
  return oid
}

export function withNew(objects: Objects, added: NewObjects): Objects {
  return { read: async (oid, options) => added.get(oid)?.bytes ?? objects.read(oid, options) }
}

/** isomorphic-git writes in place, without a flush, and never mends an emptied object; so objects are written here. */
export async function writeObjects(gitDir: string, objects: NewObjects): Promise<void> {
  const pace = createPacer()
  const folder = join(gitDir, 'objects')
  const written = []
  for (const [oid, object] of objects) {
    await pace()
    if (readLoose(folder, oid)) continue
    replaceFile(gitDir, looseFile(folder, oid), toLoose(object), { flush: false })
    written.push(looseFile(folder, oid))
  }
  await flushFiles(written)
}

/**
 * Reads a repository's objects. Packs need isomorphic-git, which takes longer to load than a whole start-up,
 * so what it unpacks is kept in `cacheDir`.
 */
export function openObjects(gitDir: string, cacheDir: string): Objects {
  let packs: WeakRef<object> | undefined

  async function readPacked(oid: string): Promise<GitObject> {
    const [{ readObject }, fs] = await Promise.all([import('isomorphic-git'), import('node:fs')])
    const cache = packs?.deref() ?? {}
    packs = new WeakRef(cache)
    try {
      const { type, object } = await readObject({ fs, gitdir: gitDir, oid, format: 'content', cache })
      return { type: type as GitObject['type'], bytes: Buffer.from(object as Uint8Array) }
    } catch (error) {
      if (codeOf(error)?.startsWith('E')) throw error
      throw fail('failed', 'gate.errors.objectMissing', { oid, folder: gitDir })
    }
  }

  return {
    async read(oid, options) {
      const loose = readLoose(join(gitDir, 'objects'), oid) ?? readLoose(cacheDir, oid)
      if (loose) return loose
      const object = await readPacked(oid)
      if (!options?.once && object.bytes.length <= MAX_UNPACKED_BYTES) {
        try {
          replaceFile(cacheDir, looseFile(cacheDir, oid), toLoose(object), { flush: false })
        } catch {
          // An agent must still run when the disk is full.
        }
      }
      return object.bytes
    },
  }
}

/** Nothing for an object that is missing, cut short or altered. */
function readLoose(folder: string, oid: string): Buffer | undefined {
  const stored = readIfThere(looseFile(folder, oid))
  if (!stored) return undefined
  try {
    const whole = inflateSync(stored)
    return createHash('sha1').update(whole).digest('hex') === oid ? whole.subarray(whole.indexOf(0) + 1) : undefined
  } catch {
    return undefined
  }
}
