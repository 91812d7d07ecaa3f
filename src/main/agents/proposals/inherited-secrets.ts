import { join, posix } from 'node:path'
import type { AgentsDeps } from '../deps.ts'
import type { Draft } from './record.ts'
import { skillSecretName, skillSecrets } from '../../settings/skill-secrets.ts'
import { isSkillFile } from '../../sources/names.ts'

/**
 * Secrets are granted to a folder, and outlive an uninstall so that undoing it loses nothing. Another skill installed
 * in that folder must not inherit them. Call before a change is written.
 */
export function forgetInheritedSecrets(
  deps: Pick<AgentsDeps, 'secrets'>,
  agentDir: string,
  { kind, deltas }: Pick<Draft, 'kind' | 'deltas'>,
): void {
  if (kind === 'undo' || kind === 'rollback') return
  const folders = deltas
    .filter(({ path, before }) => !before && isSkillFile(posix.basename(path)))
    .map(({ path }) => join(agentDir, posix.dirname(path)))
  if (folders.length === 0) return
  for (const secret of skillSecrets(deps, folders)) deps.secrets.delete(skillSecretName(secret))
}
