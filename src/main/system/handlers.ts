import { mkdirSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Handlers } from '../../shared/contract/method.ts'
import { systemMethods } from '../../shared/contract/system.ts'
import type { Core } from '../core/core.ts'

export const methods = systemMethods

export function createHandlers(core: Core): Handlers<typeof methods> {
  const absolute = (file: string): string => resolve(core.cwd ?? core.userHome, file)
  return {
    places() {
      mkdirSync(core.home.logs, { recursive: true })
      return { home: core.home.root, logs: core.home.logs }
    },
    doctor: async ({ area }, caller) => (await import('./doctor.ts')).examine(core, core.apiFor(caller), area),
    backup: async ({ file, overwrite }) => (await import('./backup.ts')).backUp(core, absolute(file), overwrite),
    restore: async ({ file }) => (await import('./restore.ts')).restore(core, absolute(file)),
  }
}
