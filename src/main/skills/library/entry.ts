import { statSync } from 'node:fs'
import { sep } from 'node:path'
import type { PromptKind } from '../../base/guidance.ts'
import { SKILL_FILE, type SkillFacts } from '../format/facts.ts'
import type { Finding } from '../format/findings.ts'

/** What a walk learns of a skill without opening its `SKILL.md`. */
export interface SkillFile {
  /** For a command or a subagent, its file. */
  folder: string
  kind?: PromptKind
  /** The folder of the plugin that it is part of. */
  plugin?: string
  /** The folder with links resolved, where that differs. */
  real?: string
  /** The outermost skill folder around it, for a skill inside another. */
  outer?: string
  /** The file's name, where it is not spelled `SKILL.md`. */
  fileName?: string
  hasCode?: true
  /** The file's times and size. */
  stamp: string
  /** Why there is no file to read. */
  fault?: Finding
}

/** A skill whose file has been read. */
export interface Entry extends SkillFile {
  checksum: number
  facts: SkillFacts
}

/** The stamp of a file that is missing, or so new that it could change again within one tick of the disk's clock. */
const NO_STAMP = 'none'

export function fileOf({ folder, fileName, fault, kind }: SkillFile): string {
  return fault || kind ? folder : `${folder}${sep}${fileName ?? SKILL_FILE}`
}

export function stampOf(file: string): string {
  try {
    const now = Date.now()
    const { ctimeMs, mtimeMs, size } = statSync(file)
    // A round time suggests a file system such as FAT, whose clock ticks every two seconds.
    const tickMs = ctimeMs % 10 === 0 ? 2000 : 20
    return Math.abs(now - ctimeMs) < tickMs ? NO_STAMP : `${ctimeMs}:${mtimeMs}:${size}`
  } catch {
    return NO_STAMP
  }
}

/** Whether the entry is certain to match a file with this stamp. */
export function isUpToDate(entry: Entry, stamp: string = stampOf(fileOf(entry))): boolean {
  return stamp !== NO_STAMP && stamp === entry.stamp
}

export function hasSameLayout(one: SkillFile, other: SkillFile): boolean {
  return (
    one.real === other.real &&
    one.outer === other.outer &&
    one.kind === other.kind &&
    one.plugin === other.plugin &&
    one.fileName === other.fileName &&
    one.hasCode === other.hasCode &&
    one.fault?.code === other.fault?.code
  )
}
