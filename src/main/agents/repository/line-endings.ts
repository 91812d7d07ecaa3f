import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readIfThere } from '../../git/files.ts'
import { blobId } from '../../git/objects.ts'
import { textOf } from '../../text/decode.ts'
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
  const text = bytes?.includes('\r\n') ? textOf(bytes) : undefined
  return text === undefined ? undefined : Buffer.from(text.replaceAll('\r\n', '\n'))
}

/** A file's bytes as git stores them: with LF if that makes them one of these objects, or else as they are. */
export function asStored(repo: Repository, bytes: Buffer, oids: (string | undefined)[]): Buffer {
  const converted = withLf(bytes)
  return converted && oids.includes(blobId(converted)) && mayConvertLineEndings(repo) ? converted : bytes
}
