import { join } from 'node:path'
import { isLocked, tryLock } from '../storage/process-lock.ts'
import { ownersTranslator } from '../text/in-owners-language.ts'
import type { RoutinesDeps } from './deps.ts'
import { MAX_WORKING } from './limits.ts'
import { noticesOf } from './notices.ts'
import { type Readable, routinesIn, timetableOf, type Written } from './read.ts'
import type { Runner } from './runner.ts'
import type { RoutineStore, Standing, StoredRun } from './store.ts'
import { latestTime } from './timing.ts'

/** Timers stand still while the computer sleeps, and know nothing of the clock being set. So it is read this often. */
const LOOK_EVERY_MS = 10_000
/** A clock that goes back by less repeats no run. By more, it had been wrong, as cron also takes it. */
const CORRECTION_MS = 3 * 3_600_000
const WAKING_EVENTS = ['routines.changed', 'agents.committed', 'agents.listChanged', 'system.changedElsewhere'] as const

export interface Scheduler {
  /** Starts what is due, tells what is new, and gives the next time of any routine. Calls must not overlap. */
  look(): Promise<number>
}

/** Any number of processes may keep time. A window goes first, since it can show notifications and questions. */
export function createScheduler(deps: RoutinesDeps, store: RoutineStore, runner: Runner, isWindow: boolean): Scheduler {
  const windowLock = join(deps.home.root, 'locks', 'routines-window')
  const upcoming = new WeakMap<Written, { standing: string; time: number }>()
  const faults = new Map<string, string>()
  let unlock: (() => void) | undefined
  let printed = new Set<string>()
  let wasActive: boolean | undefined
  deps.onClose(() => unlock?.())

  function nextTimeOf(written: Written, routine: Readable, standing: Standing): number {
    const key = JSON.stringify(standing)
    const known = upcoming.get(written)
    if (known?.standing === key) return known.time
    const { next, after } = timetableOf(routine, standing)
    const time = next(after) ?? Infinity
    upcoming.set(written, { standing: key, time })
    return time
  }

  /** The runs that are under way keep a due one waiting: it starts at the look that follows their end. */
  function startDue(routine: Readable, standing: Standing): void {
    const isEarlier = ({ agentId, name, trigger }: StoredRun): boolean =>
      agentId === routine.agentId && name === routine.name && trigger !== 'trial'
    const running = store.running()
    const earlier = running.find(isEarlier)
    if (earlier?.isAsking && !earlier.stopAs) store.updateRun(earlier.id, { stopAs: 'unanswered' })
    const working = running.filter(({ id, isAsking }) => runner.live.has(id) && !isAsking)
    if (routine.file.prompt && (earlier || working.length >= MAX_WORKING)) return

    const { next, after } = timetableOf(routine, standing)
    const dueAt = latestTime(next, after, Date.now())
    if (dueAt === undefined) return
    runner.start(routine, {
      trigger: 'schedule',
      dueAt,
      asking: isWindow ? 'chat' : 'store',
      claim() {
        if (JSON.stringify(store.standing(routine)) !== JSON.stringify(standing)) return false
        store.saveStanding({ ...standing, doneUntil: dueAt })
        return true
      },
    })
  }

  /** Times that were noted under a clock set far ahead would keep the routine waiting until they really come. */
  function corrected(standing: Standing): Standing {
    const now = Date.now()
    if (Math.max(standing.doneUntil, standing.approvedAt) <= now + CORRECTION_MS) return standing
    return store.atomically(() => {
      const latest = store.standing(standing) ?? standing
      const reset = {
        ...latest,
        doneUntil: Math.min(latest.doneUntil, now),
        approvedAt: Math.min(latest.approvedAt, now),
      }
      store.saveStanding(reset)
      return reset
    })
  }

  async function lookAt(agentId: string, standings: Standing[], mayStart: boolean): Promise<number> {
    const routines = await routinesIn(await deps.agents.current(agentId))
    let soonest = Infinity
    for (const standing of standings.map(corrected)) {
      const written = routines.get(standing.name)
      if (!written?.file || written.hash !== standing.approved || deps.closing.aborted) continue
      const routine = { ...written, file: written.file }
      let time = nextTimeOf(written, routine, standing)
      if (mayStart && time <= Date.now()) {
        startDue(routine, standing)
        time = nextTimeOf(written, routine, store.standing(routine) ?? standing)
      }
      soonest = Math.min(soonest, time)
    }
    return soonest
  }

  /** Only a window marks news as told. What another process printed still reaches the owner in the next window. */
  async function tell(): Promise<void> {
    const keyOf = ({ id, outcome, question }: StoredRun): string => `${id} ${outcome} ${question?.id}`
    const news = (): StoredRun[] => store.untold().filter((run) => !printed.has(keyOf(run)))
    if (news().length === 0) return
    const translator = await ownersTranslator(deps)
    if (deps.closing.aborted) return
    const runs = store.atomically(() => {
      const untold = news()
      if (isWindow) for (const { id } of untold) store.updateRun(id, { untold: false })
      else printed = new Set(store.untold().map(keyOf))
      return untold
    })
    for (const notice of noticesOf(translator, runs)) deps.events.emit('routines.notice', notice)
  }

  return {
    async look() {
      if (isWindow) unlock ??= tryLock(windowLock)
      const mayStart = isWindow || !isLocked(windowLock)
      runner.recover()
      let soonest = Infinity
      for (const [agentId, standings] of Map.groupBy(store.unpaused(), (standing) => standing.agentId)) {
        try {
          soonest = Math.min(soonest, await lookAt(agentId, standings, mayStart))
        } catch (error) {
          // One damaged agent must not stop the others' routines, nor fill the log.
          if (faults.get(agentId) !== String(error)) deps.log.error(`The routines of ${agentId} cannot run`, error)
          faults.set(agentId, String(error))
        }
      }
      if (deps.closing.aborted) return Infinity
      if (mayStart) await tell()
      const isActive = soonest < Infinity || runner.live.size > 0
      if (isActive !== wasActive) deps.events.emit('routines.active', (wasActive = isActive))
      return soonest
    },
  }
}

/** Looks now, at each routine's time, and whenever something changes, until the app closes. */
export async function keepTime({ events, log, closing, onClose }: RoutinesDeps, scheduler: Scheduler): Promise<void> {
  let timer: NodeJS.Timeout | undefined
  let looking = Promise.resolve()
  let isQueued = false

  async function look(): Promise<void> {
    isQueued = false
    if (closing.aborted) return
    const startedAt = Date.now()
    const next = await scheduler.look().catch((error) => {
      log.error('Looking at the routines failed', error)
      return Infinity
    })
    // A time that had come before this look waits for another run to end, or for another process.
    const wait = next > startedAt ? next - Date.now() : Infinity
    clearTimeout(timer)
    timer = setTimeout(wake, Math.max(0, Math.min(wait, LOOK_EVERY_MS))).unref()
  }
  function wake(): void {
    if (!isQueued) looking = looking.then(look)
    isQueued = true
  }

  for (const type of WAKING_EVENTS) events.on(type, wake)
  onClose(() => looking.then(() => clearTimeout(timer)))
  wake()
  await looking
}
