import type { Command } from 'commander'
import { actionsOf, YES } from '../action.ts'

const run = actionsOf(() => import('../agent/evidence.ts'))

export function addEvidenceCommands(agent: Command): void {
  agent
    .command('check [names...]')
    .description('run the checks; exits 1 if one fails, 2 if one cannot be run')
    .option('--proposal <id>', 'show what a pending change would fix and break')
    .action(run('check'))
  agent.command('bisect <check>').description('find the change after which a check fails').action(run('bisect'))
  agent
    .command('import <source>')
    .description('add an agent from a folder or a git address, after showing what it contains')
    .option('--name <name>', 'what to call it')
    .option(...YES)
    .action(run('importAgent'))
}
