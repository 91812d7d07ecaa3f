import type { Command, CommandContext } from './command.ts'
import { clearContext, compactNow, showTokens } from './context-commands.ts'
import { chooseEffort } from './effort-command.ts'
import { showGrants } from './grant-commands.ts'
import { proposeProjectServers } from './project-servers.ts'
import { showJobs } from './job-commands.ts'
import { dropSkill, listSkills, useSkill } from './skill-commands.ts'
import { showTodos } from './todo-command.ts'
import { redoFiles, undoFiles } from './undo-commands.ts'

/** Every slash command, in the order of `/help`. Any other `/name` starts the skill of that name. */
export const COMMANDS: readonly Command[] = [
  { name: 'skills', usage: '[query]', description: 'conversation.commands.skills', onlyPrints: true, run: listSkills },
  {
    name: 'use',
    usage: '<skill> [request]',
    description: 'conversation.commands.use',
    completes: 'skill',
    run: useSkill,
  },
  {
    name: 'drop',
    usage: '<skill>',
    description: 'conversation.commands.drop',
    completes: 'active-skill',
    run: dropSkill,
  },
  { name: 'compact', usage: '[focus]', description: 'conversation.commands.compact', run: compactNow },
  {
    name: 'learn',
    usage: '[focus]',
    description: 'evidence.learn.description',
    run: (context) => context.conversation.deps.learn(context),
  },
  { name: 'undo', usage: '[turn] [path…]', description: 'checkpoints.commands.undo', run: undoFiles },
  { name: 'redo', usage: '[turn] [path…]', description: 'checkpoints.commands.redo', run: redoFiles },
  { name: 'effort', usage: '[level]', description: 'models.effort.command', run: chooseEffort },
  { name: 'todos', usage: '', description: 'planning.todos.command', onlyPrints: true, run: showTodos },
  { name: 'token', usage: '', description: 'conversation.commands.token', onlyPrints: true, run: showTokens },
  { name: 'allowed', usage: '[withdraw <n>]', description: 'tools.grants.command', onlyPrints: true, run: showGrants },
  { name: 'project-servers', usage: '', description: 'plugins.project.command', run: proposeProjectServers },
  { name: 'jobs', usage: '[stop <n>]', description: 'jobs.command', onlyPrints: true, run: showJobs },
  { name: 'clear', usage: '', description: 'conversation.commands.clear', run: clearContext },
  { name: 'retry', usage: '', description: 'conversation.commands.retry', run: () => ({ turn: 'resumed' }) },
  { name: 'continue', usage: '', description: 'conversation.commands.continue', run: () => ({ turn: 'resumed' }) },
  { name: 'help', usage: '', description: 'conversation.commands.help', onlyPrints: true, run: showHelp },
]

export function commandNamed(name: string): Command | undefined {
  return COMMANDS.find((command) => command.name === name.toLowerCase())
}

function showHelp({ t, print }: CommandContext): void {
  const skill = { name: '<skill>', usage: '[request]', description: 'conversation.commands.skill' } as const
  const lines = [...COMMANDS, skill].map(
    ({ name, usage, description }) => `${`/${name} ${usage}`.padEnd(25)}${t(description)}`,
  )
  print(lines.join('\n'))
}
