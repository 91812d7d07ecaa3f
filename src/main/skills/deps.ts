import type { Agents } from '../agents/service.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Tool } from '../base/tool.ts'
import { STORES } from '../settings/deps.ts'
import type { Tools } from '../tools/service.ts'
import type { Skills } from './service.ts'

export const SKILLS_NEEDS = {
  ...fromRuntime('home', 'userHome', 'env', 'cwd', 'watching', 'fetch', 'events', 'log', 'language', 'onClose'),
  ...STORES,
  agents:
    need<Pick<Agents, 'gate' | 'current' | 'propose' | 'commitSwitch' | 'currentFiles' | 'uncommittedSkillPaths'>>(),
  tools: need<Pick<Tools, 'mcpSkills' | 'runProgram'>>(),
  skills: need<Skills>(),
  /** The app's own tools, by the built-in skill that provides them. */
  appTools: need<() => Promise<Record<string, Tool[]>>>(),
}
export type SkillsDeps = typeof SKILLS_NEEDS
