import { join } from 'node:path'
import { execa } from 'execa'
import { projectRoot } from '../../scripts/run-script.ts'
import type * as Library from '../../src/main/app.ts'
import { createWorld, type World } from '../../src/testing/world.ts'

/** A throw-away user with the built library and the built CLI at hand. */
export interface Stage extends Omit<World, 'cli'>, Pick<Library.App, 'api' | 'on'>, AsyncDisposable {
  /** Returns what it printed, and throws if it fails. */
  cli(...args: string[]): Promise<string>
}

export async function openStage({ watch = false } = {}): Promise<Stage> {
  const world = await createWorld()
  const { userHome, cwd, env } = world
  const { createApp } = (await import(import.meta.resolve('prentice'))) as typeof Library
  const app = createApp({ userHome, cwd, env, watch })
  const bin = join(projectRoot, 'bin/prentice.js')
  return {
    ...world,
    api: app.api,
    on: app.on,
    cli: async (...args) =>
      (await execa(process.execPath, [bin, ...args], { cwd, env, extendEnv: false, stdin: 'ignore' })).stdout,
    async [Symbol.asyncDispose]() {
      await app.close()
      world.destroy()
    },
  }
}
