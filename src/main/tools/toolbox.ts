import type { Core } from '../core/core.ts'
import type { Permissions } from './permissions/permissions.ts'
import type { Runner } from './shell/runner.ts'

/** What the tools of one core share. */
export interface Toolbox {
  core: Core
  permissions: Permissions
  runner(): Promise<Runner>
}
