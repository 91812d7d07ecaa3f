import assert from 'node:assert/strict'
import { launchApp, type RunningApp } from '../../e2e/support/launch.ts'
import { type Figure, figureOf, milliseconds, spreadOf, under } from '../support/figures.ts'
import type { Stage } from '../support/stage.ts'
import { longestBlocks, longestTask } from '../window/probes.ts'

const MAX_ROUNDS = 3
/** An interface that has taken this long gets no further round. */
const ENOUGH_MS = 4000
const SMOOTH_MS = 50
const [TASK, WAIT] = ['Longest task of the page', 'Longest wait for the core']

/** One thing that a user does, through each interface that offers it. `round` is new each time that the jobs are run. */
export interface Job {
  name: string
  /** The library's target, in milliseconds. */
  limit?: number
  /** The CLI's target for peak memory. */
  megabytes?: number
  /** Not timed. */
  before?(round: number): unknown
  library(round: number): unknown
  /** Returns the command's arguments. */
  cli?(round: number): string[]
  http?(round: number): unknown
  /** Returns the milliseconds from the first click that counts until the result is drawn. */
  window?(app: RunningApp, round: number): Promise<number>
  /** Must be in what the library returns and the CLI prints. */
  gives?: RegExp
  /** Checks the effect. Not timed. */
  after?(round: number): unknown
}

type Readings = Record<string, number>

/** Runs the jobs in order through one interface after another, so that an open window slows no other down. */
export async function* drive(stage: Stage, size: string, jobs: Job[]): AsyncGenerator<Figure> {
  const rows = jobs.map((job) => ({ job, samples: {} as Record<string, number[]> }))
  let round = 0
  async function through(way: 'library' | 'cli' | 'http' | 'window', read: (job: Job) => Promise<Readings>) {
    const endAt = performance.now() + ENOUGH_MS
    for (const last = round + MAX_ROUNDS; round < last && performance.now() < endAt; round++) {
      for (const { job, samples } of rows.filter((row) => row.job[way])) {
        await job.before?.(round)
        const readings = await read(job).catch((cause) => {
          throw new Error(`${job.name}, ${size}, failed through the ${way}: ${cause}`, { cause })
        })
        await job.after?.(round)
        for (const [column, value] of Object.entries(readings)) (samples[column] ??= []).push(value)
        stage.model.requests.length = 0
      }
    }
  }

  await through('library', async (job) => {
    let result: unknown
    const time = await milliseconds(async () => (result = await job.library(round)))
    if (job.gives) assert.match(JSON.stringify(result), job.gives)
    return { Library: time }
  })
  await through('cli', async (job) => {
    const { stdout, durationMs, megabytes } = await stage.measureCli(job.cli?.(round) ?? [])
    if (job.gives) assert.match(stdout, job.gives)
    return { CLI: durationMs, 'CLI’s peak (MB)': megabytes }
  })
  await through('http', async (job) => ({ HTTP: await milliseconds(() => job.http?.(round)) }))
  if (jobs.some((job) => job.window)) {
    const app = await launchApp(stage)
    try {
      // Waits are timed from the page, which must have finished starting.
      await app.page.waitForTimeout(1000)
      await through('window', async (job) => {
        const readings = { Window: 0, [TASK]: 0, [WAIT]: 0 }
        readings[TASK] = await longestTask(app.page, async () => {
          const work = async (): Promise<number> => (readings.Window = (await job.window?.(app, round)) ?? 0)
          readings[WAIT] = (await longestBlocks(app, work)).core
        })
        return readings
      })
      assert.deepEqual(app.errors, [])
    } finally {
      await app.close()
    }
  }

  for (const { job, samples } of rows) {
    const { Library = [], ...rest } = samples
    const others = Object.fromEntries(Object.entries(rest).map(([column, values]) => [column, spreadOf(values)]))
    const name = `${job.name}, ${size}`
    yield { ...figureOf(name, 'ms', Library, job.limit ? under(job.limit) : undefined), label: 'Library', others }
    if (job.megabytes)
      yield figureOf(`${name}: the CLI’s peak`, 'MB', rest['CLI’s peak (MB)'] ?? [], under(job.megabytes))
    for (const column of [TASK, WAIT]) {
      const longest = others[column]?.max ?? 0
      if (longest > SMOOTH_MS) yield figureOf(`${name}: ${column.toLowerCase()}`, 'ms', longest, under(SMOOTH_MS))
    }
  }
}
