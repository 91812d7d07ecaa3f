import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readIfThere } from '../../git/files.ts'
import { blobId } from '../../git/objects.ts'
import type { Repository } from './repository.ts'

/**
 * Whether git may have checked out LF as CRLF, as Git for Windows does by default. That setting is in files outside the
 * repository, so it is assumed unless the repository turns it off, as those that Prentice makes do.
 */
export function mayConvertLineEndings({ dir, gitDir }: Repository): boolean {
  const config = readIfThere(join(gitDir, 'config'))?.toString() ?? ''
  return !/^\s*autocrlf\s*=\s*false/im.test(config) || existsSync(join(dir, '.gitattributes'))
}

/** A text with CRLF, as git would store it. Nothing for any other content. */
export function withLf(bytes: Buffer | undefined): Buffer | undefined {
  // Git works on bytes, whatever their encoding, and leaves alone a file with a NUL, such as one in UTF-16.
  if (!bytes?.includes('\r\n') || bytes.includes(0)) return undefined
  return Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
}

/** A file's bytes as git stores them: with LF if that makes them one of these objects, or else as they are. */
export function asStored(repo: Repository, bytes: Buffer, oids: (string | undefined)[]): Buffer {
  const converted = withLf(bytes)
  return converted && oids.includes(blobId(converted)) && mayConvertLineEndings(repo) ? converted : bytes
}
