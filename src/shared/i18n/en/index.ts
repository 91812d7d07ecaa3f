import { agent } from './agent.ts'
import { chat } from './chat.ts'
import { checkpoints } from './checkpoints.ts'
import { common } from './common.ts'
import { conversation } from './conversation.ts'
import { evidence } from './evidence.ts'
import { forms } from './forms.ts'
import { gate } from './gate.ts'
import { jobs } from './jobs.ts'
import { importing } from './importing.ts'
import { localModels } from './local-models.ts'
import { mcp } from './mcp.ts'
import { models } from './models.ts'
import { planning } from './planning.ts'
import { previews } from './previews.ts'
import { plugins } from './plugins.ts'
import { recall } from './recall.ts'
import { search } from './search.ts'
import { routines } from './routines.ts'
import { settings } from './settings.ts'
import { shell } from './shell.ts'
import { skillCode } from './skill-code.ts'
import { skillInstall } from './skill-install.ts'
import { skillProblems } from './skill-problems.ts'
import { skills } from './skills.ts'
import { system } from './system.ts'
import { tools } from './tools.ts'

export const en = {
  agent,
  chat,
  checkpoints,
  common,
  conversation,
  evidence,
  forms,
  gate,
  jobs,
  importing,
  localModels,
  mcp,
  models,
  planning,
  previews,
  plugins,
  recall,
  search,
  routines,
  settings,
  shell,
  skillCode,
  skillInstall,
  skillProblems,
  skills,
  system,
  tools,
}
