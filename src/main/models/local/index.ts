import type { Backend } from '../backend.ts'
import { createLocalBackends } from './backend.ts'
import type { LocalDeps } from './deps.ts'
import { createEngines } from './engines.ts'

export interface BuiltInEngine {
  open(name: string): Promise<Backend>
  /** Unloads the models whose files lie in this folder. */
  release(folder: string): Promise<void>
}

export function createBuiltInEngine(deps: LocalDeps): BuiltInEngine {
  const engines = createEngines(deps)
  return { open: createLocalBackends(deps, engines), release: (folder) => engines.stopUsing(folder) }
}
