import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Database } from '../storage/database.ts'
import type { Tools } from '../tools/service.ts'
import type { Skills } from './service.ts'

export interface SkillsDeps
  extends Pick<
    Runtime,
    'home' | 'userHome' | 'env' | 'cwd' | 'watching' | 'fetch' | 'events' | 'log' | 'language' | 'onClose'
  > {
  readonly db: Database
  readonly settings: SettingsStore
  readonly secrets: Secrets
  readonly agents: Pick<
    Agents,
    'gate' | 'current' | 'propose' | 'commitSwitch' | 'selfUpdate' | 'uncommittedSkillPaths'
  >
  readonly tools: Pick<Tools, 'builtIn' | 'mcpSkills' | 'runProgram'>
  readonly skills: Skills
}
