import type { i18n } from 'i18next'
import type { RoutineNotice } from '../../shared/contract/routines.ts'
import { say } from '../../shared/i18n/phrase.ts'
import { zonedTimeText } from '../../shared/routine-text.ts'
import { FAILURES_TO_PAUSE } from './limits.ts'
import type { StoredRun } from './store.ts'
import { localZone } from './zones.ts'

const MAX_SEPARATE = 5
const LATE_MS = 5 * 60_000

/** A notice for each run. Of many, as after days of `prentice serve`, the older ones share one. */
export function noticesOf(translator: i18n, runs: StoredRun[]): RoutineNotice[] {
  const isUrgent = ({ hasPaused, isAsking }: StoredRun): boolean => Boolean(hasPaused || isAsking)
  const older = runs.slice(0, -MAX_SEPARATE).filter((run) => !isUrgent(run))
  const folded = new Set(older.length > 1 ? older : [])
  const summary = {
    title: translator.t('routines.notices.more', { count: folded.size }),
    body: [...new Set(older.map(({ name }) => name))].join(', '),
  }
  const separate = runs.filter((run) => !folded.has(run)).map((run) => noticeOf(translator, run))
  return folded.size > 0 ? [summary, ...separate] : separate
}

function noticeOf(translator: i18n, run: StoredRun): RoutineNotice {
  const { t, language } = translator
  const { name: title, chatId, outcome, text, cause, dueAt } = run
  // A question in the store is answered on the Routines screen.
  if (run.isAsking) return { title, body: t('routines.notices.asking'), chatId: run.question ? undefined : chatId }
  const isLate = dueAt !== undefined && Date.now() - dueAt > LATE_MS && outcome === 'done' && !run.usage
  const lines = [
    run.hasPaused && t('routines.notices.paused', { count: FAILURES_TO_PAUSE }),
    text ?? (cause ? say(translator, cause) : t(`routines.outcomes.${outcome}`)),
    isLate && t('routines.wasDue', { time: zonedTimeText(dueAt, localZone(), language) }),
  ]
  return { title, body: lines.filter(Boolean).join('\n'), chatId }
}
