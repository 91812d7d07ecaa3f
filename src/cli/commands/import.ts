import type { Command } from 'commander'
import { actionsOf, YES } from '../action.ts'

const run = actionsOf(() => import('../importing/import.ts'))

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('bring another agent’s things, or a ChatGPT or Claude export; without a source, list what is found')
    .argument('[source]', 'another agent’s folder, or an export’s zip, JSON file or folder')
    .option(
      '--only <parts>',
      'only these, with commas: persona, memory, skills, commands, plugins, servers, schedules, or ids',
    )
    .option('--new-agent [name]', 'bring another agent’s things as a new agent')
    .option('--with-deleted', 'also bring back imported chats that were deleted here')
    .option(...YES)
    .action(run('importFrom'))
}
