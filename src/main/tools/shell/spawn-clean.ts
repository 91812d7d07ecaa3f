import { type ChildProcessWithoutNullStreams, type SpawnOptions, spawn } from 'node:child_process'
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs'
import type { Pipes } from './pipes.ts'

const O_CLOEXEC = 0o2000000

/**
 * Starts a program with three pipes, and nothing else of this process. On Linux, Chromium leaves its sockets open
 * across `exec`, so a sandboxed command would hold a line to Electron's other processes. Node cannot close them for a
 * child, but it can put `/dev/null` in their place.
 */
export function spawnClean(
  program: string,
  args: string[],
  options: SpawnOptions,
  pipes?: Pipes,
): ChildProcessWithoutNullStreams {
  const inherited = process.platform === 'linux' ? inheritableDescriptors() : []
  const nothing = inherited.length > 0 ? openSync('/dev/null', 'r') : undefined
  const stdio = Array.from({ length: Math.max(2, ...inherited) + 1 }, (_, fd) =>
    fd <= 2 ? (pipes?.ends[fd] ?? 'pipe') : inherited.includes(fd) ? nothing : 'ignore',
  )
  try {
    return spawn(program, args, { ...options, stdio }) as ChildProcessWithoutNullStreams
  } finally {
    pipes?.closeEnds()
    if (nothing !== undefined) closeSync(nothing)
  }
}

function inheritableDescriptors(): number[] {
  return readdirSync('/proc/self/fdinfo')
    .map(Number)
    .filter((fd) => {
      try {
        const flags = /^flags:\s+(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))?.[1] ?? '0'
        return fd > 2 && (Number.parseInt(flags, 8) & O_CLOEXEC) === 0
      } catch {
        // It has been closed since it was listed.
        return false
      }
    })
}
