import { mkdirSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Handlers } from '../../shared/contract/method.ts'
import { systemMethods } from '../../shared/contract/system.ts'
import type { SystemDeps } from './deps.ts'
import { examine } from './doctor.ts'

export const methods = systemMethods

export function createHandlers(deps: SystemDeps): Handlers<typeof methods> {
  const absolute = (file: string): string => resolve(deps.cwd ?? deps.userHome, file)
  return {
    places() {
      mkdirSync(deps.home.logs, { recursive: true })
      return { home: deps.home.root, logs: deps.home.logs }
    },
    doctor: ({ area }, caller) => examine(deps, deps.apiFor(caller), area),
    backup: async ({ file, overwrite }) => (await import('./backup.ts')).backUp(deps, absolute(file), overwrite),
    restore: async ({ file }) => (await import('./restore.ts')).restore(deps, absolute(file)),
  }
}
