import { selfUpdateTools } from '../agents/self-update.ts'
import type { Tool } from '../base/tool.ts'
import type { RoutinesDeps } from '../routines/deps.ts'
import type { Core } from './core.ts'

/**
 * The app's own tools, by the built-in skill that provides them. This is their only list: names, aliases and arguments
 * are read from the tools themselves. Built-in code skills are found by their folders.
 */
export async function appTools(
  { tools: { toolbox }, agents, chats, skills }: Core,
  routines: RoutinesDeps,
): Promise<Record<string, Tool[]>> {
  return {
    files: (await import('../tools/files/tools.ts')).createFileTools(toolbox),
    shell: [
      (await import('../tools/shell/bash.ts')).createBash(toolbox),
      ...(await import('../tools/jobs/tools.ts')).createJobTools(toolbox),
    ],
    web: [
      (await import('../tools/web/fetch-url.ts')).createFetchUrl(toolbox),
      (await import('../tools/search/web-search.ts')).createWebSearch(toolbox),
    ],
    planning: [
      (await import('../tools/planning/update-todos.ts')).updateTodos,
      (await import('../tools/planning/ask-user.ts')).askUser,
    ],
    subagents: [(await import('../chat/subagents/task.ts')).createTask(chats.hub)],
    'past-chats': (await import('../chat/past-chats.ts')).pastChatTools(chats.hub.store),
    routines: (await import('../routines/tools.ts')).routineTools(routines),
    'update-agent': selfUpdateTools(agents.gate),
    'skill-creator': await skills.authoringTools(),
  }
}
