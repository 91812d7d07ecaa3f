import { selfUpdateTools } from '../agents/self-update.ts'
import { supply } from '../base/needs.ts'
import type { Tool } from '../base/tool.ts'
import { pastChatTools } from '../chat/past-chats.ts'
import { createTask } from '../chat/subagents/task.ts'
import { ROUTINES_NEEDS } from '../routines/deps.ts'
import { routineTools } from '../routines/tools.ts'
import { SKILLS_NEEDS, type SkillsDeps } from '../skills/deps.ts'
import { authoringTools } from '../skills/install/authoring-tools.ts'
import { createFileTools } from '../tools/files/tools.ts'
import { createJobTools } from '../tools/jobs/tools.ts'
import { askUser } from '../tools/planning/ask-user.ts'
import { updateTodos } from '../tools/planning/update-todos.ts'
import { createWebSearch } from '../tools/search/web-search.ts'
import { createBash } from '../tools/shell/bash.ts'
import { createFetchUrl } from '../tools/web/fetch-url.ts'
import type { Core } from './core.ts'

/**
 * The app's own tools, by the built-in skill that provides them. This is their only list: names, aliases and arguments
 * are read from the tools themselves. Built-in code skills are found by their folders.
 */
export function appTools(core: Core & SkillsDeps): Record<string, Tool[]> {
  const { toolbox } = core.tools
  return {
    files: createFileTools(toolbox),
    shell: [createBash(toolbox), ...createJobTools(toolbox)],
    web: [createFetchUrl(toolbox), createWebSearch(toolbox)],
    planning: [updateTodos, askUser],
    subagents: [createTask(core.chats.hub)],
    'past-chats': pastChatTools(core.chats.hub.store),
    routines: routineTools(supply(ROUTINES_NEEDS, core)),
    'update-agent': selfUpdateTools(core.agents.gate),
    'skill-creator': authoringTools(supply(SKILLS_NEEDS, core)),
  }
}
