import { randomBytes } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Home } from '../base/home.ts'
import { readIfThere } from '../git/files.ts'
import { isLocked, tryLock } from '../storage/process-lock.ts'
import { WORK_PREFIX } from './home-data.ts'

/** In a work folder, names the file that its job is writing elsewhere. */
const OUTPUT_NOTE = `${WORK_PREFIX}output`

export interface Work {
  folder: string
  /** A path beside `file` to write it at first. It is removed with the folder. */
  partialOf(file: string): string
}

const lockOf = ({ root }: Home, name: string): string => join(root, 'locks', name)

/** Gives a backup or a restore a folder in the home, and removes it afterwards. */
export async function withWorkFolder<Value>(home: Home, job: (work: Work) => Promise<Value>): Promise<Value> {
  const name = WORK_PREFIX + randomBytes(6).toString('hex')
  const folder = join(home.root, name)
  const release = tryLock(lockOf(home, name))
  try {
    mkdirSync(folder, { mode: 0o700 })
    return await job({
      folder,
      partialOf(file) {
        writeFileSync(join(folder, OUTPUT_NOTE), file)
        return file + name
      },
    })
  } finally {
    release?.()
    for (const path of pathsOf(home, name)) await rm(path, { recursive: true, force: true })
  }
}

/** Removes what killed jobs left, which can be as large as the home. */
export function removeAbandonedWork(home: Home): void {
  for (const name of readdirSync(home.root)) {
    if (!name.startsWith(WORK_PREFIX) || isLocked(lockOf(home, name))) continue
    for (const path of pathsOf(home, name)) rmSync(path, { recursive: true, force: true })
  }
}

function pathsOf(home: Home, name: string): string[] {
  const output = readIfThere(join(home.root, name, OUTPUT_NOTE))
  return [...(output ? [output.toString() + name] : []), join(home.root, name), lockOf(home, name)]
}
