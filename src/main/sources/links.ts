import { posix } from 'node:path'
import { isWithin } from '../git/trees.ts'
import { byteMeter, MAX_SOURCE_FILES, type SourceFile, tooLarge } from './source-files.ts'

const MAX_ROUNDS = 8

/**
 * Puts copies in the place of links to files and folders inside the source. A link that leads out of it, to nothing or
 * to a folder around itself stays a link.
 */
export function withLinksFollowed(source: string, given: SourceFile[]): SourceFile[] {
  const count = byteMeter(source)
  let files = given
  for (let round = 0; round < MAX_ROUNDS && files.some(({ target }) => target); round++) {
    const before = files
    let total = before.length
    files = before.flatMap((file) => {
      const { path, target } = file
      if (!target) return file
      const linked = before.filter((other) => isWithin(other.path, target))
      if (linked.length === 0 || linked.includes(file)) return { ...file, target: undefined }
      if ((total += linked.length) > MAX_SOURCE_FILES) throw tooLarge(source)
      for (const { bytes } of linked) count(bytes)
      return linked.map((other) => ({ ...other, path: path + other.path.slice(target.length) }))
    })
  }
  return files
}

/** Where a link leads, as a path in the source. Nothing if it leads out of it. */
export function targetOf(path: string, written: string): string | undefined {
  const target = posix.join(posix.dirname(path), written).replace(/\/$/, '')
  return posix.isAbsolute(written) || /^\.\.?(\/|$)/.test(target) ? undefined : target
}
