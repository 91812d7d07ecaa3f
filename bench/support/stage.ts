import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { projectRoot } from '../../scripts/run-script.ts'
import type * as Library from '../../src/main/app.ts'
import { createWorld, type World } from '../../src/testing/world.ts'

/** `resourceUsage` would count the memory of the process that started this one. */
const PRINT_STATUS =
  'data:text/javascript,process.on("exit",()=>console.error(process.getBuiltinModule("fs").readFileSync("/proc/self/status","utf8")))'

/** A throw-away user with the built library and the built CLI at hand. */
export interface Stage extends Omit<World, 'cli'>, Pick<Library.App, 'api' | 'on'>, AsyncDisposable {
  /** Returns what it printed, and throws if it fails. */
  cli(...args: string[]): Promise<string>
  /** As `cli`, with its time and peak memory. */
  measureCli(args: string[]): Promise<{ stdout: string; durationMs: number; megabytes: number }>
  /** Rolls the agent back to its first version. */
  resetAgent(): Promise<void>
}

/** `home` is copied, to be Prentice's home. */
export async function openStage({ watch = false, home = '' } = {}): Promise<Stage> {
  const world = await createWorld()
  const { userHome, cwd, env } = world
  if (home) cpSync(home, world.home, { recursive: true })
  const { createApp } = (await import(import.meta.resolve('prentice'))) as typeof Library
  const app = createApp({ userHome, cwd, env, watch })
  const { agents } = app.api
  const bin = join(projectRoot, 'bin/prentice.js')
  const node = execa({ cwd, env, extendEnv: false, stdin: 'ignore' })
  return {
    ...world,
    api: app.api,
    on: app.on,
    cli: async (...args) => (await node(process.execPath, [bin, ...args])).stdout,
    async measureCli(args) {
      const { stdout, stderr, durationMs } = await node(process.execPath, ['--import', PRINT_STATUS, bin, ...args])
      return { stdout, durationMs, megabytes: Number([...stderr.matchAll(/^VmHWM:\s+(\d+)/gm)].at(-1)?.[1]) / 1024 }
    },
    async resetAgent() {
      const commit = (await agents.history({})).versions.at(-1)?.commit ?? ''
      if ((await agents.compare({ from: commit, to: await world.git(['rev-parse', 'HEAD']) })).length === 0) return
      await agents.apply({ ...(await agents.rollback({ commit })), confirmHighRisk: true })
    },
    async [Symbol.asyncDispose]() {
      await app.close()
      world.destroy()
    },
  }
}
