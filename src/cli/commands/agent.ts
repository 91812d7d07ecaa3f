import { Argument, type Command, Option } from 'commander'
import { actionsOf, YES } from '../action.ts'
import { countUpTo } from '../count.ts'

const ALL_VERSIONS = 1_000_000

/** Port 0 asks for a free one. */
const portOf = (text: string): number => (text === '0' ? 0 : countUpTo(65_535)(text))

const run = actionsOf(() => import('../agent/manage.ts'))

export function addAgentCommands(program: Command, agent: Command): void {
  agent.command('pending').description('list the changes that wait for review').action(run('pending'))
  agent.command('show <id>').description('show a change: its intent, risk and diff').action(run('show'))
  agent
    .command('apply <id>')
    .description('apply a change, or adopt an edit made on disk')
    .option(...YES)
    .action(run('apply'))
  agent
    .command('reject <id>')
    .description('reject a change, or discard an edit made on disk')
    .option('--reason <text>', 'what the model should hear')
    .action(run('reject'))
  agent.command('discarded').description('list rejected changes and discarded edits').action(run('discarded'))
  agent
    .command('recover <id>')
    .description('make a rejected change or a discarded edit pending again')
    .action(run('recover'))
  agent
    .command('history')
    .description('list the versions, newest first')
    .option('--limit <count>', 'only the newest', countUpTo(ALL_VERSIONS), ALL_VERSIONS)
    .action(run('history'))
  agent
    .command('rollback <commit>')
    .description('return to a version')
    .option(...YES)
    .action(run('rollback'))
  agent
    .command('undo <commit>')
    .description('take back one change and keep the later ones')
    .option(...YES)
    .action(run('undo'))
  agent
    .command('memory [words...]')
    .description('list the facts that hold these words, or change the one that does')
    .addOption(new Option('--pin', 'always keep it in the prompt').conflicts(['unpin', 'edit', 'forget']))
    .addOption(new Option('--unpin', 'take its pin away').conflicts(['edit', 'forget']))
    .addOption(new Option('--edit <text>', 'reword it').conflicts('forget'))
    .option('--forget', 'remove it')
    .action(actionsOf(() => import('../agent/memory.ts'))('memory'))

  agent.command('list').description('list the agents').action(run('list'))
  agent.command('create <name>').description('create an agent').action(run('create'))
  agent.command('duplicate <name>').description('copy the agent, with its history').action(run('duplicate'))
  agent.command('rename <name>').description('rename the agent').action(run('rename'))
  agent
    .command('effort <level>')
    .description('set how long its model reasons: off, low, medium, high, max or default')
    .action(run('effort'))
  agent
    .command('delete <id>')
    .description('move an agent to the trash')
    .option(...YES)
    .action(run('remove'))
  agent.command('restore [trash-id]').description('bring an agent back, or list the trash').action(run('restore'))

  program
    .command('serve')
    .description('serve the local HTTP API, and run routines')
    .option('--port <port>', 'the port (default: a free one)', portOf)
    .action(run('serve'))
  program
    .command('token')
    .description('make a token for the local HTTP API')
    .addArgument(new Argument('<role>').choices(['owner', 'member']))
    .option('--revoke', 'revoke all tokens of this role instead')
    .action(run('token'))
}
