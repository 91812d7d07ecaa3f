import type { Command } from 'commander'
import { actionsOf, YES } from '../action.ts'
import { countUpTo } from '../count.ts'
import { addSkillManagementCommands } from './skill-management.ts'

const MAX_LIMIT = 1000

const run = actionsOf(() => import('../skills/browse.ts'))

export function addSkillCommands(program: Command): void {
  const skills = program.command('skills').description('list, find, check and manage skills')
  skills.command('list').description('list every skill, with its status').action(run('list'))
  skills
    .command('search')
    .description('find usable skills, best first')
    .argument('<query...>', 'keywords, or - for one query per line of stdin')
    .option('--limit <count>', 'the most skills to show', countUpTo(MAX_LIMIT), 10)
    .action(run('search'))
  skills
    .command('check')
    .description('report every problem; exits with 1 if there is one')
    .argument('[skill]', 'a name or a folder (default: all skills)')
    .option('--yes', 'has no effect: a check changes nothing')
    .action(run('check'))
  for (const name of ['enable', 'disable'] as const) {
    skills
      .command(`${name} <name>`)
      .description(`${name} a skill for this agent`)
      .option(...YES)
      .action(run(name))
  }
  addSkillManagementCommands(skills)
}
