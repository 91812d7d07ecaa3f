import { onTestFinished } from 'vitest'
import { createCore } from '../main/core/create-core.ts'
import type { AppOptions } from '../main/core/options.ts'
import { createWorld, type World } from './world.ts'

export async function testWorld() {
  const world = await createWorld()
  onTestFinished(() => world.destroy())
  return world
}

/** Opens a core in a world; a second call stands for a restart or another process. */
export function openCore(world: World, options: AppOptions = {}) {
  const core = createCore({ userHome: world.userHome, cwd: world.cwd, env: world.env, ...options })
  onTestFinished(() => core.close())
  return { core, api: core.apiFor({ role: 'owner', via: 'library' }) }
}

export async function testApp(options: AppOptions = {}) {
  const world = await testWorld()
  return { ...world, world, ...openCore(world, options) }
}
