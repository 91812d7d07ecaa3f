import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Gate } from '../gate.ts'
import { unlessMissing } from '../../git/files.ts'

export const RUN_PREFIX = 'unsandboxed-'

/** One file for each tool that runs outside the sandbox in any process, or was running when its process died. */
export function unsandboxedRuns(gate: Gate): string[] {
  const names = unlessMissing(() => readdirSync(gate.locksDir)) ?? []
  return names.filter((name) => name.startsWith(RUN_PREFIX)).map((name) => join(gate.locksDir, name))
}
