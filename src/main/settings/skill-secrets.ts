import type { SkillSecret } from '../../shared/contract/tools.ts'
import { realPathOf } from '../base/paths.ts'
import type { SettingsDeps } from './deps.ts'

/**
 * The name under which a secret is stored for a skill; storing it is what grants it. The name includes the skill's
 * folder, so that another skill of the same name gets nothing.
 */
export function skillSecretName({ skillPath, name }: SkillSecret): string {
  return `skill:${name}:${realPathOf(skillPath)}`
}

export function skillSecrets(deps: Pick<SettingsDeps, 'secrets'>, skillPaths?: string[]): SkillSecret[] {
  const secrets = deps.secrets.names().flatMap((stored) => {
    const [, name, skillPath] = /^skill:(\w+):(.+)$/s.exec(stored) ?? []
    return name && skillPath ? [{ skillPath, name }] : []
  })
  if (!skillPaths || secrets.length === 0) return secrets
  const folders = new Set(skillPaths.map((path) => realPathOf(path)))
  return secrets.filter(({ skillPath }) => folders.has(skillPath))
}

/** The variables that these skills were granted. */
export async function grantedVariables(
  deps: Pick<SettingsDeps, 'secrets'>,
  skillPaths: string[],
): Promise<NodeJS.ProcessEnv> {
  const variables: NodeJS.ProcessEnv = {}
  for (const secret of skillSecrets(deps, skillPaths))
    variables[secret.name] = await deps.secrets.get(skillSecretName(secret))
  return variables
}
