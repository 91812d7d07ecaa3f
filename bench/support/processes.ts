import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'

/** A process and all its descendants. */
export function processTree(pid: number): number[] {
  const children = globSync(`/proc/${pid}/task/*/children`).flatMap((file) =>
    readIfThere(file).split(' ').filter(Boolean),
  )
  return [pid, ...children.flatMap((child) => processTree(Number(child)))]
}

/** Sums a field of `/proc/<pid>/<file>`, such as `VmHWM` of `status`, over a process tree. */
export function megabytesOf(pid: number, file: string, field: string): number {
  const pattern = new RegExp(`^${field}:\\s+(\\d+)`, 'm')
  const kilobytes = processTree(pid).map((member) =>
    Number(pattern.exec(readIfThere(`/proc/${member}/${file}`))?.[1] ?? 0),
  )
  return totalOf(kilobytes, field) / 1024
}

/** A kernel that keeps no such count would otherwise meet every target. */
function totalOf(readings: number[], name: string): number {
  const total = readings.reduce((sum, reading) => sum + reading, 0)
  assert(total > 0, `/proc gave no ${name}.`)
  return total
}

export function readIfThere(file: string): string {
  try {
    return readFileSync(file, 'utf8')
  } catch {
    // The process has just ended.
    return ''
  }
}

/** The processor time that a process tree has used so far. */
export function cpuMillisecondsOf(pid: number): number {
  const threads = processTree(pid).flatMap((member) => globSync(`/proc/${member}/task/*/schedstat`))
  const nanoseconds = threads.map((file) => Number(readIfThere(file).split(' ')[0]))
  return totalOf(nanoseconds, 'schedstat') / 1e6
}
