import { isUtf8 } from 'node:buffer'
import { sep } from 'node:path'

// A zip's names are Unicode, and its readers take a backslash for a separator. On Linux and macOS a name may hold
// either, so such a path is percent-encoded, and its entry marked with a comment.

const ENCODED = 'percent-encoded'

/** A file's path in the zip, and its entry's comment. `names` are those of its folders, and then its own. */
export function entryNameOf(names: Buffer[]): { name: string; comment?: string } {
  const name = names.join('/')
  if (names.every((one) => isUtf8(one)) && !/\\|^[a-z]:/i.test(name)) return { name }
  const encode = (one: Buffer): string =>
    one.toString('latin1').replace(/[^\w .-]/g, (byte) => `%${Buffer.from(byte, 'latin1').toString('hex')}`)
  return { name: names.map(encode).join('/'), comment: ENCODED }
}

/** The parts of an entry's path under `root`. It keeps its encoded name where the system cannot store the real one. */
export function pathOfEntry(root: string, name: string, comment: string): Buffer[] {
  const decode = (one: string): Buffer => {
    const bytes = one.replace(/%([0-9a-f]{2})/g, (_, hex: string) => Buffer.from(hex, 'hex').toString('latin1'))
    if (/^\.\.?$|\//.test(bytes)) throw new Error(`${name} is not a path inside it`)
    const decoded = Buffer.from(bytes, 'latin1')
    const isStorable = process.platform === 'linux' || (isUtf8(decoded) && (sep === '/' || !/[\\:]/.test(bytes)))
    return isStorable ? decoded : Buffer.from(one)
  }
  const names = name.split('/').filter(Boolean)
  return [Buffer.from(root), ...names.map((one) => (comment === ENCODED ? decode(one) : Buffer.from(one)))]
}

export const joinBytes = (parts: Buffer[]): Buffer =>
  Buffer.concat(parts.flatMap((part, at) => (at === 0 ? [part] : [Buffer.from(sep), part])))
