import { existsSync, lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { fail, messageOf } from '../../shared/errors.ts'
import type { Home } from '../base/home.ts'
import { movePath, removePath } from '../git/files.ts'
import { tryLock } from '../storage/process-lock.ts'
import { isData, RESTORING_FOLDER, WORK_PREFIX } from './home-data.ts'

/** A rename, with both paths relative to the home. */
type Move = [from: string, to: string]

const PLAN = `${WORK_PREFIX}moves.json`
const LOCK_TIMEOUT_MS = 15_000

/**
 * Moves the home's data into `keptIn`, and that of `staged` into its place. The plan is on the disk before the first
 * rename, so that the next start finishes what a kill cut short. If a rename fails, all are taken back.
 */
export function swap(home: Home, staged: string, keptIn: string): void {
  const database = basename(home.database)
  const current = readdirSync(home.root).filter((name) => isData(home, name) || name.startsWith(database))
  const restored = readdirSync(staged).filter((name) => isData(home, name) || name === database)
  const moves: Move[] = [
    ...current.map((name): Move => [name, relative(home.root, join(keptIn, name))]),
    ...restored.map((name): Move => [join(RESTORING_FOLDER, name), name]),
  ]
  writeFileSync(join(staged, PLAN), JSON.stringify(moves), { flush: true })
  movePath(staged, join(home.root, RESTORING_FOLDER))
  finishSwap(home)
}

/** Completes a restore that was interrupted, if there is one. Call it before anything in the home is opened. */
export function finishSwap({ root }: Home): void {
  const restoring = join(root, RESTORING_FOLDER)
  if (!existsSync(restoring)) return
  const release = tryLock(join(root, 'locks', 'restore'), LOCK_TIMEOUT_MS)
  if (!release) throw fail('conflict', 'system.homeInUse')
  try {
    const plan = join(restoring, PLAN)
    const failure = existsSync(plan) && applyMoves(root, JSON.parse(readFileSync(plan, 'utf8')) as Move[])
    // The plan goes first, or a kill during the clean-up could leave a plan without its files.
    removePath(plan)
    removePath(restoring)
    if (failure) throw failure
  } finally {
    release()
  }
}

function applyMoves(root: string, moves: Move[]): Error | undefined {
  const exists = (name: string) => lstatSync(join(root, name), { throwIfNoEntry: false })
  const done: Move[] = []
  try {
    for (const [from, to] of moves) {
      const wasDone = from.startsWith(RESTORING_FOLDER) ? !exists(from) : exists(to)
      if (!wasDone && exists(from)) movePath(join(root, from), join(root, to))
      if (exists(to)) done.unshift([from, to])
    }
    return undefined
  } catch (error) {
    for (const [from, to] of done) movePath(join(root, to), join(root, from))
    return fail('failed', 'system.restoreFailed', { cause: messageOf(error) })
  }
}
