import { randomUUID } from 'node:crypto'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf, fail, type PrenticeError } from '../../shared/errors.ts'

/** More than SQLite needs to open a database. */
const PROBE_BYTES = 128 * 1024

/**
 * Why nothing can be written in a folder, or in the nearest one above it that exists. SQLite says only "disk I/O error"
 * or "unable to open database file", so a small file is written to hear the system's own reason.
 */
export function whyUnwritable(folder: string): PrenticeError | undefined {
  if (!existsSync(folder) && dirname(folder) !== folder) return whyUnwritable(dirname(folder))
  const probe = join(folder, `.probe-${randomUUID()}`)
  try {
    writeFileSync(probe, Buffer.alloc(PROBE_BYTES))
  } catch (error) {
    const code = codeOf(error) ?? ''
    if (['ENOSPC', 'EDQUOT'].includes(code)) return fail('failed', 'system.diskFull', { folder })
    if (['EROFS', 'EACCES', 'EPERM'].includes(code)) return fail('failed', 'system.readOnly', { folder })
  } finally {
    if (existsSync(probe)) rmSync(probe)
  }
  return undefined
}
