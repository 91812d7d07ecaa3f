import type { ToolsDeps } from './deps.ts'
import type { Jobs } from './jobs/jobs.ts'
import type { Permissions } from './permissions/permissions.ts'
import type { Runner } from './shell/runner.ts'

/** What the tools of one core share. */
export interface Toolbox {
  deps: ToolsDeps
  permissions: Permissions
  jobs: Jobs
  runner(): Promise<Runner>
}
