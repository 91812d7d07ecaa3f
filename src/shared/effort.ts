import { EFFORTS, type Effort } from './contract/names.ts'
import { fail } from './errors.ts'

/** An effort as someone typed it. `default` is none. */
export function parseEffort(typed: string): Effort | null {
  const word = typed.trim().toLowerCase()
  const effort = EFFORTS.find((known) => known === word)
  if (effort || word === 'default') return effort ?? null
  throw fail('invalid', 'models.effort.unknown', { typed, efforts: [...EFFORTS, 'default'].join(', ') })
}
