import { codeOf } from '../../shared/errors.ts'

/** What Windows answers while another program has a file open. */
const LOCK_CODES = ['EPERM', 'EACCES', 'EBUSY']
const WAITS_MS = [10, 20, 40, 80, 160, 320, 640, 1280]

export const isLockedOnWindows = (error: unknown): boolean =>
  process.platform === 'win32' && LOCK_CODES.includes(codeOf(error) ?? '')

/** A virus scanner or an indexer opens each new file for a moment, and meanwhile Windows cannot rename or remove it. */
export function retryWhileLocked<Value>(work: () => Value): Value {
  for (const wait of WAITS_MS) {
    try {
      return work()
    } catch (error) {
      if (!isLockedOnWindows(error)) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait)
    }
  }
  return work()
}
