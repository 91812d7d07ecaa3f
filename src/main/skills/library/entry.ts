import { statSync } from 'node:fs'
import { sep } from 'node:path'
import { SKILL_FILE, type SkillFacts } from '../format/facts.ts'
import type { Finding } from '../format/findings.ts'

/** Where a walk found a skill. */
export interface Place {
  folder: string
  /** The folder with links resolved, where that differs. */
  real?: string
  /** The outermost skill folder around it, for a skill inside another. */
  outer?: string
  /** The file's name, where it is not spelled `SKILL.md`. */
  fileName?: string
  hasCode?: true
  /** Changes whenever the file does. */
  stamp: string
  /** Why there is no file to read. */
  fault?: Finding
}

/** A skill as the cache keeps it. */
export interface Entry extends Place {
  checksum: number
  facts: SkillFacts
}

/** The stamp of a file that could change again without its times showing it. It matches nothing. */
export const UNSETTLED = 'unsettled'

export function fileOf({ folder, fileName, fault }: Place): string {
  return fault ? folder : `${folder}${sep}${fileName ?? SKILL_FILE}`
}

/** `since` is when the look at the file began. */
export function stampOf(file: string, since: number = Date.now()): string {
  try {
    const { ctimeMs, mtimeMs, size } = statSync(file)
    const clockTickMs = ctimeMs % 10 === 0 ? 2000 : 20
    const isRecent = ctimeMs > since - clockTickMs && ctimeMs < Date.now() + clockTickMs
    return isRecent ? UNSETTLED : `${ctimeMs}:${mtimeMs}:${size}`
  } catch {
    return UNSETTLED
  }
}

export function isStamped(path: string, stamp: string): boolean {
  return stamp !== UNSETTLED && stamp === stampOf(path)
}

export function isSamePlace(one: Place, other: Place): boolean {
  return (
    one.real === other.real &&
    one.outer === other.outer &&
    one.fileName === other.fileName &&
    one.hasCode === other.hasCode &&
    one.fault?.code === other.fault?.code
  )
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
}
