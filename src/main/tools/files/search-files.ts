import { statSync } from 'node:fs'
import { isInside } from '../../base/paths.ts'
import { requireRead, targetOf } from '../permissions/file-access.ts'
import type { ToolContext, ToolResult } from '../../base/tool.ts'
import type { Toolbox } from '../toolbox.ts'
import { runJob } from '../worker/run-job.ts'
import { missingFile } from './missing.ts'

export async function searchFiles(
  toolbox: Toolbox,
  { path: given, pattern, glob }: { path?: string; pattern?: string; glob?: string },
  context: ToolContext,
): Promise<ToolResult> {
  const target = targetOf(toolbox.deps, given || '.', context)
  const { path, places } = target
  const stats = statSync(path, { throwIfNoEntry: false })
  await requireRead(toolbox, { ...target, isFolder: stats?.isDirectory() }, context)
  if (!stats) throw missingFile(path, places.cwd)
  // Permission to search a folder does not open the protected places below it.
  const hidden = [places.home, '/proc', ...places.credentials].filter((place) => !isInside(path, place))
  return { text: await runJob('search', { root: path, cwd: places.cwd, hidden, pattern, glob }, context.signal), path }
}
