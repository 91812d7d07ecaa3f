import type { Command } from 'commander'
import { action } from '../action.ts'

const work = (): Promise<typeof import('../evidence.ts')> => import('../evidence.ts')

export function addEvidenceCommands(agent: Command): void {
  agent
    .command('check [names...]')
    .description('run the checks; exits 1 if one fails, 2 if one cannot be run')
    .option('--proposal <id>', 'show what a pending change would fix and break')
    .action(action<{ proposal?: string }>(async (invocation) => (await work()).check(invocation)))
  agent
    .command('bisect <check>')
    .description('find the change after which a check fails')
    .action(action(async (invocation) => (await work()).bisect(invocation)))
  agent
    .command('import <source>')
    .description('add an agent from a folder or a git address, after showing what it contains')
    .option('--name <name>', 'what to call it')
    .option('--yes', 'import without asking')
    .action(action<{ name?: string; yes?: boolean }>(async (invocation) => (await work()).importAgent(invocation)))
}
