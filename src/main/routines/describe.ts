import cronstrue from 'cronstrue'
import 'cronstrue/locales/zh_CN.js'
import type { ProposedRoutine, Routine } from '../../shared/contract/routines.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import { zonedTimeText } from '../../shared/routine-text.ts'
import { routineNameOf, routinePathOf } from '../agents/paths.ts'
import { getRecord, pendingRecords } from '../agents/proposals/record.ts'
import { createPacer } from '../base/slices.ts'
import { standingAfter } from './approvals.ts'
import type { RoutinesDeps } from './deps.ts'
import { limitsOf, timeOf } from './format.ts'
import { type Readable, readRoutine, routinesIn, stateOf, timetableOf } from './read.ts'
import { type RoutineStore, type Standing, shownRun } from './store.ts'
import { nextTimes } from './timing.ts'

const SHOWN_TIMES = 3

export function describe(routine: Readable, standing: Standing | undefined, language: Language): ProposedRoutine {
  const { name, hash, file } = routine
  const { prompt, remind, schedule, folder, allow = [], paths = [] } = file
  const timetable = timetableOf(routine, standing)
  const { zone, next, after } = timetable
  const at = file.at === undefined ? undefined : timeOf(file.at, zone)
  const when = at === undefined ? cronInWords(schedule ?? '', language) : zonedTimeText(at, zone, language)
  return {
    name,
    hash,
    state: stateOf(routine, standing, timetable),
    plan: { prompt, remind, schedule, at, timezone: zone, when, folder, allow, paths, ...limitsOf(file) },
    next: nextTimes(next, schedule ? Math.max(after, Date.now()) : after, SHOWN_TIMES),
  }
}

function cronInWords(schedule: string, language: Language): string {
  // Without it, a daily time reads "At 07:00", like one that comes once.
  const verbose = /^([\d,]+\s+[\d,]+(\s+\*){3}|@daily|@midnight)$/.test(schedule)
  const locale = language === 'zh' ? 'zh_CN' : 'en'
  try {
    const words = cronstrue.toString(schedule, { locale, verbose, use24HourTimeFormat: true })
    // With a day and a weekday, cron runs on either, which a bare "and" hides.
    return language === 'zh' ? words.replaceAll(', ', '，') : words.replace('of the month, and ', '$&also ')
  } catch {
    // The two libraries know slightly different extensions of cron. The next times are shown all the same.
    return schedule
  }
}

export async function listRoutines(deps: RoutinesDeps, store: RoutineStore, agentId: string): Promise<Routine[]> {
  const language = deps.language()
  const pace = createPacer()
  const routines: Routine[] = []
  for (const written of (await routinesIn(await deps.agents.current(agentId))).values()) {
    await pace()
    const { name, hash, file, problem } = written
    const [lastRun] = store.runsOf(written, 1).map(shownRun)
    const known = { agentId, name, path: routinePathOf(name), hash, lastRun }
    if (file) routines.push({ ...known, ...describe({ ...written, file }, store.standing(written), language) })
    else routines.push({ ...known, state: 'broken', problem, next: [] })
  }
  return routines
}

/** The names of the routines that proposals which still wait would write. */
export function waitingNames(deps: RoutinesDeps, agentId: string): string[] {
  const deltas = pendingRecords(deps.agents.gate, agentId).flatMap((record) => record.deltas)
  return deltas.flatMap(({ path, after }) => (after && routineNameOf(path)) || [])
}

export async function proposedRoutines(
  deps: RoutinesDeps,
  store: RoutineStore,
  id: string,
): Promise<ProposedRoutine[]> {
  const record = getRecord(deps.agents.gate, id)
  const deltas = record.deltas.filter(({ path, after }) => after && routineNameOf(path))
  if (record.status !== 'pending' || deltas.length === 0 || record.problems.length > 0) return []
  const version = await deps.agents.withProposal(id)
  const proposed: ProposedRoutine[] = []
  const pace = createPacer()
  for (const delta of deltas) {
    await pace()
    const written = await readRoutine(version, routineNameOf(delta.path) ?? '')
    if (!written?.file) continue
    const standing = standingAfter(record, delta, written, store.standing(written))
    proposed.push(describe({ ...written, file: written.file }, standing, deps.language()))
  }
  return proposed
}
