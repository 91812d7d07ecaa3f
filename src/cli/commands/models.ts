import type { Command } from 'commander'
import { actionsOf } from '../action.ts'

const run = actionsOf(() => import('../models/manage.ts'))

export function addModelCommands(program: Command): void {
  const models = program.command('models').description('list, download and remove models that run on this computer')
  models.command('list').description('list the recommended models, and those on this computer').action(run('list'))
  models
    .command('download')
    .description('download a model, or go on with its download')
    .argument('<name>', 'a listed name, or a Hugging Face name such as owner/name or owner/name:Q4_K_M')
    .action(run('download'))
  models.command('remove').description('delete a downloaded model').argument('<name>').action(run('remove'))
}
