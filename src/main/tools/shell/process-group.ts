import { setTimeout as sleep } from 'node:timers/promises'
import { spawnClean } from './spawn-clean.ts'

const POLL_MS = 100

/** Whether anything is still running in the group that this process led, after waiting up to `ms` for it to empty. */
export async function groupOutlasts(pid: number | undefined, ms: number, signal: AbortSignal): Promise<boolean> {
  if (pid === undefined || process.platform === 'win32') return false
  for (let left = ms; ; left -= POLL_MS) {
    try {
      process.kill(-pid, 0)
    } catch {
      return false
    }
    if (left <= 0 || signal.aborted) return true
    await sleep(POLL_MS)
  }
}

export interface GroupWatcher {
  watch(pid: number | undefined): void
  stop(): void
}

/**
 * Ends a group when Prentice ends, even by SIGKILL, since that closes the watcher's input. Start it before the group:
 * starting a process takes long enough for Prentice to be killed meanwhile.
 */
export function startGroupWatcher(): GroupWatcher | undefined {
  if (process.platform === 'win32') return undefined
  const script = 'read pid && { read line; kill -9 -"$pid"; }'
  const watcher = spawnClean('/bin/sh', ['-c', script], { cwd: '/', env: {}, detached: true })
  for (const emitter of [watcher, watcher.stdin]) emitter.on('error', () => {})
  return {
    watch(pid) {
      if (pid) watcher.stdin.write(`${pid}\n`)
    },
    stop: () => void watcher.kill('SIGKILL'),
  }
}
