import { totalmem } from 'node:os'

/** In bytes: the computer's memory, or the container's share of it. */
export function totalMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity)
}
