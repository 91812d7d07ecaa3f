import { type Command, Option } from 'commander'
import { action } from '../action.ts'
import type { InstallOptions } from '../skills/install.ts'

const install = () => import('../skills/install.ts')
const trust = () => import('../skills/trust.ts')

export function addSkillManagementCommands(skills: Command): void {
  const changing = (name: string, description: string): Command =>
    skills.command(name).description(description).option('-y, --yes', 'confirm without being asked')
  const prefer = new Option('--prefer <side>', 'which side wins where both changed the same lines').choices([
    'mine',
    'theirs',
  ])

  changing('install <source> [skills...]', 'install skills from a folder, a zip or a git address')
    .option('--all', 'install every skill in the source')
    .addOption(prefer)
    .action(action<InstallOptions>(async (invocation) => (await install()).install(invocation)))
  changing('update <name>', 'update a skill from its source, keeping your edits')
    .addOption(prefer)
    .action(action<InstallOptions>(async (invocation) => (await install()).update(invocation)))
  changing('uninstall <name>', 'remove a skill from the agent').action(
    action<InstallOptions>(async (invocation) => (await install()).uninstall(invocation)),
  )
  changing('attach <folder>', 'use the skills in a folder without copying them').action(
    action<InstallOptions>(async (invocation) => (await install()).attach(invocation)),
  )
  changing('detach <folder>', 'stop using an attached folder').action(
    action<InstallOptions>(async (invocation) => (await install()).detach(invocation)),
  )
  changing('trust <name>', "let a skill's code run, as it is now")
    .option('--revoke', 'withdraw the trust')
    .action(action<{ yes?: boolean; revoke?: boolean }>(async (invocation) => (await trust()).trust(invocation)))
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
