import fs from 'node:fs'
import { Errors, readBlob, readTree } from 'isomorphic-git'
import { isClutter, type SourceFile } from './source-files.ts'

/** The files under one folder of a commit, read into memory. A folder that does not exist has none. */
export async function* committedFiles(
  dir: string,
  commit: string,
  folder: string | undefined,
  count: (bytes: number) => void = () => {},
): AsyncGenerator<SourceFile> {
  const repository = { fs, dir, cache: {} }

  async function* filesOf(tree: string, prefix: string): AsyncGenerator<SourceFile> {
    for (const { path: name, mode, type, oid } of (await readTree({ ...repository, oid: tree })).tree) {
      const path = prefix + name
      if (isClutter(name)) continue
      // An entry costs something even when empty, so that trees which repeat each other end too.
      count(path.length + 512)
      if (type === 'tree') {
        yield* filesOf(oid, `${path}/`)
        continue
      }
      const content = type === 'blob' ? (await readBlob({ ...repository, oid })).blob : new Uint8Array()
      count(content.length)
      const link = !mode.startsWith('100')
      yield { path, bytes: content.length, executable: mode === '100755', link, read: async () => content }
    }
  }

  const root = await unlessMissing(readTree({ ...repository, oid: commit, filepath: folder }))
  if (root) yield* filesOf(root.oid, '')
}

export async function blobIn(dir: string, oid: string): Promise<Uint8Array | undefined> {
  return (await unlessMissing(readBlob({ fs, dir, oid })))?.blob
}

function unlessMissing<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  return reading.catch((error: unknown) => {
    if (error instanceof Errors.NotFoundError || error instanceof Errors.ObjectTypeError) return undefined
    throw error
  })
}
