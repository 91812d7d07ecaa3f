import { lstatSync, readFileSync, readlinkSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { realPathOf } from '../../base/paths.ts'

export interface Link {
  path: string
  target: string
}

/** The links that lead from these paths to readable ones. The sandbox mounts real paths, so it must make them again. */
export function linksTo(paths: string[], canRead: (realPath: string) => boolean): Link[] {
  const links = new Map<string, string>()
  function follow(written: string): void {
    for (let step = written; step !== dirname(step); step = dirname(step)) {
      const path = join(realPathOf(dirname(step)), basename(step))
      if (links.has(path) || !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) continue
      const target = readlinkSync(path)
      links.set(path, target)
      follow(resolve(dirname(path), target))
    }
  }
  for (const path of paths) {
    try {
      const real = realPathOf(path)
      if (real !== path && canRead(real)) follow(path)
    } catch {
      // A word of a command need not be a valid path.
    }
  }
  return [...links].map(([path, target]) => ({ path, target }))
}

/** The real paths of the Unix sockets on which this computer's programs listen. */
export function listeningSockets(): string[] {
  const paths = readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+ +){7}(\/.*)$/gm)
  return [...new Set([...paths].map(([, path = '']) => path))].flatMap((path) => {
    try {
      const real = realPathOf(path)
      return lstatSync(real).isSocket() ? real : []
    } catch {
      // It has been deleted, or is in a folder that the user cannot enter.
      return []
    }
  })
}
