import type { Core } from '../core/core.ts'
import type { Skills } from './service.ts'

export function createSkills(_core: Core): Skills {
  throw new Error('Skills is not built yet.')
}
