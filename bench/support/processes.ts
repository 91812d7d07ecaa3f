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
  return kilobytes.reduce((sum, size) => sum + size, 0) / 1024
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
  return threads.reduce((sum, file) => sum + Number(readIfThere(file).split(' ')[0]), 0) / 1e6
}
