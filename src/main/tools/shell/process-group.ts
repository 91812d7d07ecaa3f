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

/** Ends the group when Prentice ends, even by SIGKILL, since that closes the watcher's input. Returns what calls it off. */
export function endGroupWithPrentice(pid: number | undefined): () => void {
  if (pid === undefined || process.platform === 'win32') return () => {}
  const watcher = spawnClean('/bin/sh', ['-c', `read line; kill -9 -${pid}`], { cwd: '/', env: {}, detached: true })
  watcher.on('error', () => {})
  return () => void watcher.kill('SIGKILL')
}
