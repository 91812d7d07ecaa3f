import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Effort } from '../../src/shared/contract/names.ts'
import { writeFiles } from '../../src/testing/world.ts'
import type { Agent, Attempt } from './agent.ts'
import type { Job } from './job.ts'
import { placeLibrary } from './skills.ts'

export interface Conditions {
  /** Names the model. */
  env: NodeJS.ProcessEnv
  /** Every job gets at least this many skills. */
  skills: number
  corpus?: string
  maxOutputTokens: number
  effort?: Effort
  /** The most that one job may take. */
  minutes: number
}

export interface Result extends Attempt {
  job: string
  passed: boolean
  seconds: number
}

export async function runJob(
  agent: Agent,
  job: Job,
  { env, skills, corpus, minutes, maxOutputTokens, effort }: Conditions,
): Promise<Result> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'eval-')))
  const [home, cwd] = [join(root, 'user'), join(root, 'work')]
  try {
    for (const folder of [home, cwd]) mkdirSync(folder)
    writeFiles(cwd, job.files ?? {})
    const count = Math.max(skills, job.skills ?? 0)
    if (count > 0) placeLibrary(cwd, count, corpus)

    const started = performance.now()
    const signal = AbortSignal.timeout(minutes * 60_000)
    const attempt = await agent.attempt(job, {
      home,
      cwd,
      env: { ...env, HOME: home },
      maxOutputTokens,
      effort,
      signal,
    })
    const seconds = (performance.now() - started) / 1000
    const file = (path: string): string | undefined =>
      existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : undefined
    return { job: job.name, passed: job.passes({ ...attempt, file }), seconds, ...attempt }
  } finally {
    rmSync(root, { recursive: true, force: true })
  }
}
