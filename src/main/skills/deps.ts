import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Tool } from '../base/tool.ts'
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
    'gate' | 'current' | 'propose' | 'commitSwitch' | 'currentFiles' | 'uncommittedSkillPaths'
  >
  readonly tools: Pick<Tools, 'mcpSkills' | 'runProgram'>
  readonly skills: Skills
  /** The app's own tools, by the built-in skill that provides them. */
  appTools(): Promise<Record<string, Tool[]>>
}
