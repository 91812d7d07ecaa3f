import fs from 'node:fs'
import { Errors, readBlob } from 'isomorphic-git'
import { type Entry, MODE, type Objects } from '../git/objects.ts'
import { isFolder, isRegular, snapshotOf } from '../git/trees.ts'
import { createPacer } from '../base/slices.ts'
import { targetOf } from './links.ts'
import { isClutter, type SourceFile } from './source-files.ts'

/** The files under one folder of a commit, read into memory. A folder that does not exist has none. */
export async function* committedFiles(
  objects: Objects,
  commit: string,
  folder: string | undefined,
  count: (bytes: number) => void = () => {},
): AsyncGenerator<SourceFile> {
  const version = await snapshotOf(objects, commit)
  const pace = createPacer()

  async function* filesOf(tree: Entry | undefined, prefix: string): AsyncGenerator<SourceFile> {
    for (const [name, entry] of await version.children(tree)) {
      const path = prefix + name
      if (isClutter(name)) continue
      await pace()
      // Even an empty entry counts against the limit, or trees that nest the same subtree many times would never end.
      count(path.length + 512)
      if (isFolder(entry)) {
        yield* filesOf(entry, `${path}/`)
        continue
      }
      const content = entry.mode === MODE.submodule ? new Uint8Array() : await objects.blob(entry.oid)
      count(content.length)
      const executable = entry.mode === MODE.program
      const link = !isRegular(entry)
      const target = link && content.length > 0 ? targetOf(path, Buffer.from(content).toString()) : undefined
      // A read from memory never waits, so without the pacer a loop over thousands would hold the core throughout.
      const read = async (): Promise<Uint8Array> => {
        await pace()
        return content
      }
      yield { path, bytes: content.length, executable, link, target, read }
    }
  }

  yield* filesOf(await version.entry(folder ?? ''), '')
}

export async function blobIn(dir: string, oid: string): Promise<Uint8Array | undefined> {
  try {
    return (await readBlob({ fs, dir, oid })).blob
  } catch (error) {
    if (error instanceof Errors.NotFoundError || error instanceof Errors.ObjectTypeError) return undefined
    throw error
  }
}
