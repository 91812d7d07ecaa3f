import type { Core } from '../core/core.ts'
import type { Agents } from './service.ts'

export function createAgents(_core: Core): Agents {
  throw new Error('Agents is not built yet.')
}
