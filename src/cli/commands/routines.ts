import type { Command } from 'commander'
import { actionsOf, YES } from '../action.ts'

const run = actionsOf(() => import('../routines/manage.ts'))

export function addRoutineCommands(program: Command): void {
  const routines = program.command('routines').description('list, run and pause reminders and scheduled work')
  const named = (name: string, description: string): Command =>
    routines.command(name).description(description).argument('<name>')
  routines.command('list').description('list the routines, with their next time').action(run('list'))
  named('show', 'show a routine, and its past runs with their cost').action(run('show'))
  named('run', 'run a routine now, and wait for it').action(run('runNow'))
  named('pause', 'keep a routine from running on its schedule').action(run('pause'))
  named('on', 'turn a routine on, or resume it')
    .alias('resume')
    .option(...YES)
    .action(run('turnOn'))
  routines.command('answer').description('answer the questions of runs under `prentice serve`').action(run('answer'))
}
