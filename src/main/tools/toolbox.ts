import type { ToolsDeps } from './deps.ts'
import type { Permissions } from './permissions/permissions.ts'
import type { Runner } from './shell/runner.ts'

/** What the tools of one core share. */
export interface Toolbox {
  deps: ToolsDeps
  permissions: Permissions
  runner(): Promise<Runner>
}
