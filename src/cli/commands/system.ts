import type { Command } from 'commander'
import { fail } from '../../shared/errors.ts'
import { action, actionsOf, confirmed, YES } from '../action.ts'
import { printable } from '../terminal.ts'

const MARKS = { ok: ['green', '✓'], warning: ['yellow', '!'], problem: ['red', '✗'] } as const

export function addSystemCommands(program: Command): void {
  program
    .command('doctor')
    .description('check the provider, sandbox, database, agents and skills, and say how to mend them')
    .action(
      action(async ({ app, terminal }) => {
        const { t, paint, say } = terminal
        const findings = await app.api.system.doctor({})
        const lines = findings.flatMap(({ area, status, subject, summary, remedy }) => {
          const [colour, mark] = MARKS[status]
          return [
            `${paint(colour, mark)} ${paint('bold', t(`system.areas.${area}`))}: ${printable(say(summary))}`,
            ...[subject, remedy && say(remedy)].flatMap((line) => (line ? [`  ${paint('dim', line)}`] : [])),
          ]
        })
        terminal.result(findings, () => lines.join('\n'))
        if (findings.some(({ status }) => status === 'problem')) process.exitCode = 1
      }),
    )

  program
    .command('search-service')
    .description('list the services for web search, or choose one')
    .argument('[name]', 'a listed name, or none')
    .argument('[address]', 'for searxng')
    .action(actionsOf(() => import('../search-service.ts'))('searchService'))

  program
    .command('backup')
    .description('save chats, agents and settings, without the key store, to a zip file')
    .argument('[file]', 'where to save it (default: a dated name in the working folder)')
    .option('--force', 'replace the file if it exists')
    .action(
      action<{ force?: boolean }>(async ({ app, terminal, args: [file], options }) => {
        const { backupName } = await import('../../shared/contract/system.ts')
        const made = await app.api.system.backup({ file: file ?? backupName(new Date()), overwrite: options.force })
        terminal.result(made, () => printable(terminal.t('system.backedUp', { file: made.file })))
        const folders = made.historiesWithKeys.join(', ')
        if (folders) terminal.notice(terminal.t('system.backupHoldsKey', { folders }))
        if (made.hasLockedKeys) terminal.notice(terminal.t('system.backupLockedKeys'))
      }),
    )

  program
    .command('restore')
    .description('return to a backup; what it replaces is kept')
    .argument('<file>', 'a zip file made by `prentice backup`')
    .option(...YES)
    .action(
      action<{ yes?: boolean }>(async (invocation) => {
        const {
          app,
          terminal,
          args: [file = ''],
        } = invocation
        if (!(await confirmed(invocation, terminal.t('system.askRestore'))))
          throw fail('forbidden', 'system.notConfirmed')
        const restored = await app.api.system.restore({ file })
        terminal.result(restored, () => printable(terminal.t('system.restored', restored)))
        terminal.notice(terminal.t('settings.backup.keysAgain'))
      }),
    )
}
