import { type Command, Option } from 'commander'
import { action, actionsOf, YES } from '../action.ts'

const run = actionsOf(() => import('../skills/install.ts'))
const runPlugins = actionsOf(() => import('../skills/plugins.ts'))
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

  changing('install <source> [skills...]', 'install skills or plugins from a folder, a zip or a git address')
    .option('--all', 'install every plugin in the source, and every skill outside them')
    .option('--keep-both', 'install a zip beside the installed skill of its name, not as an update')
    .option('--no-opening', "do not start every chat with a plugin's opening instructions")
    .addOption(prefer)
    .action(run('install'))
  changing('update <name>', 'update a skill or a plugin from its source, keeping your edits')
    .addOption(prefer)
    .action(run('update'))
  changing('uninstall <name>', 'remove a skill or a plugin from the agent').action(run('uninstall'))
  skills.command('plugins').description('list the installed plugins, with their parts').action(runPlugins('list'))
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
