import { setTimeout as sleep } from 'node:timers/promises'

const RETRY_MS = 25

/** Gives the function that releases the lock, or nothing if another holds it. */
type TryLock = () => (() => void) | undefined

/** Waits for a lock that others hold only for a while. */
export async function waitForLock(tryLock: TryLock): Promise<() => void> {
  for (;;) {
    const release = tryLock()
    if (release) return release
    await sleep(RETRY_MS)
  }
}

export async function withLock<Value>(tryLock: TryLock, work: () => Promise<Value>): Promise<Value> {
  const release = await waitForLock(tryLock)
  try {
    return await work()
  } finally {
    release()
  }
}
