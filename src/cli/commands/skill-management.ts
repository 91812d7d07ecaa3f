import { type Command, Option } from 'commander'
import { action, actionsOf, YES } from '../action.ts'

const run = actionsOf(() => import('../skills/install.ts'))
const runTrust = actionsOf(() => import('../skills/trust.ts'))

export function addSkillManagementCommands(skills: Command): void {
  const changing = (name: string, description: string): Command =>
    skills
      .command(name)
      .description(description)
      .option(...YES)
  const prefer = new Option('--prefer <side>', 'which side wins where both changed the same lines').choices([
    'mine',
    'theirs',
  ])

  changing('install <source> [skills...]', 'install skills from a folder, a zip or a git address')
    .option('--all', 'install every skill in the source')
    .addOption(prefer)
    .action(run('install'))
  changing('update <name>', 'update a skill from its source, keeping your edits')
    .addOption(prefer)
    .action(run('update'))
  changing('uninstall <name>', 'remove a skill from the agent').action(run('uninstall'))
  changing('attach <folder>', 'use the skills in a folder without copying them').action(run('attach'))
  changing('detach <folder>', 'stop using an attached folder').action(run('detach'))
  changing('trust <name>', "let a skill's code run, as it is now")
    .option('--revoke', 'withdraw the trust')
    .action(runTrust('trust'))
  skills
    .command('new <name> <description>')
    .description('start a skill in the working folder')
    .option('--user', 'put it in your home folder, for every working folder')
    .action(
      action<{ user?: boolean }>(
        async ({ app, terminal, args: [name = '', description = ''], options, agentId, cwd }) => {
          const scope = options.user ? 'user' : 'project'
          const { path } = await app.api.skills.create({ agentId, cwd, name, description, scope })
          terminal.result({ path }, () => terminal.t('skillInstall.cli.created', { path }))
        },
      ),
    )
}
