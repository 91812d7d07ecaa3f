import type { SkillWarning } from '../../shared/contract/skill-management.ts'
import type { Terminal } from '../terminal.ts'

export function showWarnings(terminal: Terminal, warnings: SkillWarning[]): void {
  for (const { file, line, message, excerpt } of warnings) {
    terminal.notice(`${file}${line ? `:${line}` : ''}: ${terminal.say(message)}`, 'yellow')
    if (excerpt) terminal.notice(`    ${excerpt}`)
  }
}
