import type { Rule } from '../../../shared/contract/tools.ts'
import { EVERY_COMMAND } from '../../../shared/contract/names.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { expandHome } from '../../base/paths.ts'
import { coversCommand, ruleFor } from './command-rules.ts'
import type { Grant, PermissionRequest } from './permissions.ts'
import type { Places } from './places.ts'

export function sandboxedRequest(command: string): PermissionRequest {
  const value = ruleFor(command)
  const always: Grant = { rule: { kind: 'commands', value }, covers: coversOf(value, command) }
  return {
    question: { title: phrase('tools.ask.command'), subject: command, notes: [] },
    group: 'shell',
    comesWithTrust: true,
    isCoveredBy: (rule) =>
      rule.kind === 'commands' && (rule.value === EVERY_COMMAND || coversCommand(rule.value, command)),
    chat: { rule: { kind: 'commands', value: EVERY_COMMAND }, covers: phrase('tools.covers.everyCommand') },
    // A script of many lines will not come again word for word.
    always: isWildcard(command) || command.includes('\n') ? undefined : always,
  }
}

/** No blanket answer covers a command that nothing holds. `--allow shell` does, where there is no sandbox at all. */
export function unsandboxedRequest(command: string, places: Places, hasSandbox: boolean): PermissionRequest {
  const rule: Rule = { kind: 'unsandboxed', value: command.trim(), folder: places.cwd }
  const grant = isWildcard(command) ? undefined : { rule, covers: phrase('tools.covers.commandHere') }
  return {
    question: {
      title: phrase('tools.ask.unsandboxed'),
      subject: command,
      notes: [phrase(hasSandbox ? 'tools.notes.unsandboxed' : 'tools.notes.noSandbox')],
    },
    group: hasSandbox ? undefined : 'shell',
    isCoveredBy: ({ kind, value, folder }) =>
      kind === 'unsandboxed' &&
      (folder === undefined || expandHome(folder, places.userHome) === places.cwd) &&
      // Windows may run PowerShell, which the bash parser cannot judge.
      (process.platform === 'win32' ? value === command.trim() : coversCommand(value, command)),
    chat: grant,
    always: grant,
  }
}

/** Stored word for word, such a command would be read back as a wider rule. */
function isWildcard(command: string): boolean {
  return /(^|\s)\.{3}$/.test(command.trim())
}

function coversOf(value: string, command: string): Grant['covers'] {
  return value === command.trim() ? phrase('tools.covers.command') : phrase('tools.covers.commands', { rule: value })
}
