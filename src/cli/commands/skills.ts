import type { Command } from 'commander'
import { lazy } from '../../main/core/lazy.ts'
import { action } from '../action.ts'
import { countUpTo } from '../count.ts'
import { addSkillManagementCommands } from './skill-management.ts'

const MAX_LIMIT = 1000

export function addSkillCommands(program: Command): void {
  const work = lazy(() => import('../skills/browse.ts'))
  const skills = program.command('skills').description('list, find, check and manage skills')
  skills
    .command('list')
    .description('list every skill, with its status')
    .action(action(async (invocation) => (await work()).list(invocation)))
  skills
    .command('search')
    .description('find usable skills, best first')
    .argument('<query...>', 'keywords, or - for one query per line of stdin')
    .option('--limit <count>', 'the most skills to show', countUpTo(MAX_LIMIT), 10)
    .action(action<{ limit: number }>(async (invocation) => (await work()).search(invocation)))
  skills
    .command('check')
    .description('report every problem; exits with 1 if there is one')
    .argument('[skill]', 'a name or a folder (default: all skills)')
    .option('--yes', 'has no effect: a check changes nothing')
    .action(action(async (invocation) => (await work()).check(invocation)))
  for (const [name, on] of [
    ['enable', true],
    ['disable', false],
  ] as const) {
    skills
      .command(name)
      .description(`${name} a skill for this agent`)
      .argument('<name>')
      .option('--yes', 'confirm the change')
      .action(action<{ yes?: boolean }>(async (invocation) => (await work()).setEnabled(invocation, on)))
  }
  addSkillManagementCommands(skills)
}
