import type { ProposedRoutine, RoutineRun } from '../../shared/contract/routines.ts'
import { costOf } from '../../shared/evidence-text.ts'
import { factsOf, outcomeText } from '../../shared/routine-text.ts'
import { type Terminal, timeText } from '../terminal.ts'

export function factLines(
  { t }: Terminal,
  language: string,
  routine: Pick<ProposedRoutine, 'plan' | 'next'>,
): string[] {
  return factsOf(t, language, routine).map(({ label, lines }) => `${label}: ${lines.join('; ')}`)
}

export function runLine({ t, say }: Terminal, run: RoutineRun): string {
  const { startedAt, chatId, usage, cause } = run
  const parts = [timeText(startedAt), chatId, outcomeText(t, run), usage && costOf(t, [usage]), cause && say(cause)]
  return parts.filter(Boolean).join('  ')
}
