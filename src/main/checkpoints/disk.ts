import { isUtf8 } from 'node:buffer'
import { lstatSync, readdirSync, readlinkSync, type Stats } from 'node:fs'
import { dirname } from 'node:path'
import { shownPath } from '../base/paths.ts'
import { unlessMissing } from '../git/files.ts'

// On Linux a name is any bytes. One that is not UTF-8 is spelt here as NUL, which no name holds, and then its hex.
const SPELT_OUT = /\0([0-9a-f]+)/

function spell(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : `\0${bytes.toString('hex')}`
}

/** A path as `node:fs` needs it. */
export function onDisk(path: string): string | Buffer {
  if (!path.includes('\0')) return path
  return Buffer.concat(path.split(SPELT_OUT).map((part, at) => Buffer.from(part, at % 2 ? 'hex' : 'utf8')))
}

export function nameOf(path: string, folder: string): string {
  return onDisk(shownPath(path, folder)).toString()
}

export function namesIn(folder: string): string[] {
  const names = readdirSync(onDisk(folder))
  return names.some((name) => name.includes('\uFFFD')) ? readdirSync(onDisk(folder), 'buffer').map(spell) : names
}

export function targetOfLink(path: string): string {
  return spell(readlinkSync(onDisk(path), 'buffer'))
}

/** Does not follow a link at the path itself. */
export function statOf(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(onDisk(path), { throwIfNoEntry: false }))
}

/** The folders that a path lies in, nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...foldersAbove(parent)]
}

/** Whether a link or a file stands where one of the path's folders was, so that the path now leads elsewhere. */
export function isDiverted(path: string): boolean {
  return foldersAbove(path).some((folder) => statOf(folder)?.isDirectory() === false)
}
