import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openCore, testWorld } from '../../testing/test-app.ts'
import type { World } from '../../testing/world.ts'
import { createRunner } from './runner.ts'
import { createScheduler } from './scheduler.ts'
import { createRoutineStore } from './store.ts'

const STEP = 30 * 60_000
const START = Date.parse('2027-01-01T00:10Z')
const STEPS = Array.from({ length: 365 * 48 }, (_, at) => START + 20 * 60_000 + at * STEP)

/** Lord Howe moves its clocks by half an hour, and Santiago at midnight. */
const ZONES = ['America/New_York', 'Australia/Lord_Howe', 'America/Santiago']
/** Each with what it means, said without the library. The first falls in skipped hours, the second in repeated ones. */
const SCHEDULES: Record<string, (clock: Date) => boolean> = {
  '0 0,2 * * 0': (c) => c.getUTCDay() === 0 && [0, 2].includes(c.getUTCHours()) && c.getUTCMinutes() === 0,
  '30 1,23 * * 6,0': (c) => c.getUTCDay() % 6 === 0 && [1, 23].includes(c.getUTCHours()) && c.getUTCMinutes() === 30,
  '0 8 * * 1': (c) => c.getUTCDay() === 1 && c.getUTCHours() === 8 && c.getUTCMinutes() === 0,
  '30 * 3,4,7 4,11 *': (c) =>
    [3, 10].includes(c.getUTCMonth()) && [3, 4, 7].includes(c.getUTCDate()) && c.getUTCMinutes() === 30,
}

/** What someone who watched the zone's clock all year would do. */
function expectedTimes(timeZone: string): number[][] {
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' })
  const readings = STEPS.map((time) => Date.parse(`${format.format(time).replace(' ', 'T')}Z`))
  return Object.entries(SCHEDULES).map(([schedule, matches]) => {
    const times = new Set<number>()
    let highest = readings[0]! - STEP
    for (const [at, reading] of readings.entries()) {
      const time = STEPS[at]!
      for (let skipped = highest + STEP; skipped < reading; skipped += STEP) {
        if (matches(new Date(skipped))) times.add(time + skipped - highest - STEP)
      }
      if ((reading > highest || schedule.includes('30 * ')) && matches(new Date(reading))) times.add(time)
      highest = Math.max(highest, reading)
    }
    return [...times].sort((a, b) => a - b)
  })
}

function startProcess(world: World, isWindow: boolean) {
  const { core, api } = openCore(world)
  core.db.pragma('synchronous = OFF')
  const store = createRoutineStore(core.db)
  return { core, api, isWindow, ...createScheduler(core, store, createRunner(core, store), isWindow) }
}

test('a year in three zones, with sleeps, restarts and two processes, fires each routine exactly when it should', async () => {
  const world = await testWorld()
  vi.useFakeTimers({ toFake: ['Date'], now: START })
  onTestFinished(() => void vi.useRealTimers())
  const routines = ZONES.flatMap((zone, z) =>
    expectedTimes(zone).map((times, s) => ({
      name: `r${z}${s}`,
      content: `remind: Now\nschedule: ${Object.keys(SCHEDULES)[s]}\ntimezone: ${zone}\n`,
      times,
    })),
  )
  const processes = [startProcess(world, false), startProcess(world, true)]
  const { agents } = processes[0]!.api
  const changes = routines.map(({ name, content }) => ({ path: `routines/${name}.yaml`, content }))
  await agents.apply(await agents.propose({ changes }))

  const dice = fc.sample(fc.noBias(fc.nat(999)), { seed: 19, numRuns: 5000 })
  const allTimes = routines.flatMap(({ times }) => times).sort((a, b) => a - b)
  const awakeAt: number[] = []
  const seen = { sleeps: 0, restarts: 0 }
  // The clock moves to whatever time the schedulers ask to be woken at, unless the computer sleeps through it.
  for (let now = START; now < STEPS.at(-1)!; ) {
    vi.setSystemTime(now)
    awakeAt.push(now)
    const next = Math.max(...(await Promise.all(processes.map(({ look }) => look()))))
    expect(next).toBe(allTimes.find((time) => time > now) ?? next)
    const roll = dice.pop()!
    if (roll < 20) {
      seen.restarts++
      await processes[roll % 2]!.core.close()
      // Half the time both are `serve`, and only the database keeps them apart.
      processes[roll % 2] = startProcess(world, roll % 4 === 1)
    } else if (roll < 40) {
      vi.setSystemTime(now - 3 * STEP)
      await Promise.all(processes.map(({ look }) => look()))
    }
    const sleeps = roll > 970
    seen.sleeps += Number(sleeps)
    now = next + (sleeps ? Math.round(1.33 ** (roll - 970)) * 60_000 : 0)
  }

  expect(Math.min(seen.sleeps, seen.restarts)).toBeGreaterThan(10)
  for (const { name, times } of routines) {
    // Each waking runs the last time that has come since the one before: on the dot, or as the one catch-up.
    const expected = awakeAt.flatMap((startedAt, at) => {
      const dueAt = times.findLast((time) => time <= startedAt && time > (awakeAt[at - 1] ?? START))
      return dueAt ? { dueAt, startedAt } : []
    })
    const runs = await processes[0]!.api.routines.runs({ agentId: 'default', name, limit: 1000 })
    expect(
      runs.reverse().map(({ dueAt, startedAt }) => ({ dueAt, startedAt })),
      name,
    ).toEqual(expected)
    expect(runs.length).toBeGreaterThan(times.length / 3)
  }
})
