import { hash } from 'node:crypto'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import { isDiverted, onDisk, statOf } from '../disk.ts'
import { isGitObject } from '../repository.ts'
import { type FileState, isCopied, isSame, isSameContent, type LinkState, type State } from '../state.ts'
import type { Contents } from '../store/contents.ts'
import type { Move } from './plan.ts'
import { stateAt } from './revert.ts'

const OWNER_MAY_ALL = 0o700

/**
 * Carries out a plan, and marks the moves that could not be made. Each file is looked at once more just before it is
 * replaced, in one step. Carrying out the same plan again finishes it, wherever it was cut short.
 */
export async function apply(contents: Contents, moves: Move[]): Promise<void> {
  const pace = createPacer()
  // Folders come before what is in them, and a repository's objects before what refers to them.
  const rank = ({ change: { path }, step }: Move): number =>
    step.after?.kind === 'folder' ? 0 : isGitObject(path) ? 1 : 2
  const ordered = moves.toSorted((one, other) => one.change.path.length - other.change.path.length)
  const restoredInodes = new Map<string, string>()

  async function each(some: Move[], act: (path: string, move: Move) => unknown): Promise<void> {
    for (const move of some) {
      if (move.skipped) continue
      await pace()
      try {
        if ((await act(move.change.path, move)) === false) move.skipped = 'conflict'
      } catch (error) {
        Object.assign(move, { skipped: 'failed', cause: messageOf(error) })
      }
    }
  }

  const opened = new Map<string, number>()
  await each(ordered, (path, { step }) => {
    const stats = step.before?.kind === 'folder' && !isDiverted(path) ? statOf(path) : undefined
    if (!stats?.isDirectory() || (stats.mode & OWNER_MAY_ALL) === OWNER_MAY_ALL) return
    fs.chmodSync(onDisk(path), stats.mode | OWNER_MAY_ALL)
    opened.set(path, stats.mode)
  })
  await each(ordered.toReversed(), (path, { step: { before, after } }) => {
    const isInTheWay = before && (!after || (before.kind === 'folder') !== (after.kind === 'folder'))
    return !isInTheWay || remove(contents, path, before, after)
  })
  await each(
    ordered.toSorted((one, other) => rank(one) - rank(other)),
    (path, { step: { before, after } }) => {
      if (!after) return true
      if (isDiverted(path)) return false
      fs.mkdirSync(onDisk(dirname(path)), { recursive: true })
      if (after.kind !== 'folder') return put(contents, path, { before, after }, restoredInodes)
      if (!statOf(path)) fs.mkdirSync(onDisk(path), after.mode | OWNER_MAY_ALL)
      return statOf(path)?.isDirectory()
    },
  )
  // Last, since a folder's own mode may forbid writing in it.
  for (const { change, skipped } of ordered) {
    const mode = opened.get(change.path)
    if (skipped && mode !== undefined) fs.chmodSync(onDisk(change.path), mode)
  }
  await each(ordered.toReversed(), (path, { step: { after } }) => {
    if (after?.kind === 'folder') fs.chmodSync(onDisk(path), after.mode)
  })
}

async function remove(contents: Contents, path: string, expected: State, next: State | undefined): Promise<boolean> {
  const current = await stateAt(contents, path, expected)
  if (!current || current.kind === next?.kind) return true
  if (current.kind !== 'folder') {
    if (isSame(current, expected)) fs.unlinkSync(onDisk(path))
    return isSame(current, expected)
  }
  try {
    if (expected.kind === 'folder') fs.rmdirSync(onDisk(path))
    return expected.kind === 'folder'
  } catch (error) {
    if (codeOf(error) === 'ENOTEMPTY' || codeOf(error) === 'EEXIST') return false
    throw error
  }
}

/** Always the same for a path, so that one left by a kill is found again. */
export function partialOf(path: string): string {
  return join(dirname(path), `.prentice-undo-${hash('sha256', path).slice(0, 12)}`)
}

async function put(
  contents: Contents,
  path: string,
  { before, after }: { before?: State; after: FileState | LinkState },
  restoredInodes: Map<string, string>,
): Promise<boolean> {
  const partial = partialOf(path)
  const discard = (): void => fs.rmSync(onDisk(partial), { force: true })
  const isModeOnly = before?.kind === 'file' && after.kind === 'file' && isSameContent(before, after)
  // Paths that were hard links to one file become that again.
  const inode = after.kind === 'file' ? `${after.inode} ${after.mtime} ${after.content}` : ''
  const twin = restoredInodes.get(inode)
  discard()
  try {
    if (after.kind === 'link') fs.symlinkSync(onDisk(after.target), onDisk(partial))
    else if (twin) fs.linkSync(onDisk(twin), onDisk(partial))
    else if (!isModeOnly) await writeFile(contents, partial, after, { isDeleted: !before })

    const current = await stateAt(contents, path, before)
    if (isSame(current, after)) return true
    const isExpected = isSame(current, before?.kind === 'folder' ? undefined : before)
    const stats = statOf(path)
    if (isCopied(after) && stats?.isFile() && stats.nlink > 1 && stats.ino === after.inode && !isModeOnly) {
      // Its other names changed with it, and must change back with it.
      const bytes = contents.read(after.content)
      if (!isExpected && !bytes.subarray(0, stats.size).equals(fs.readFileSync(onDisk(path)))) return false
      fs.writeFileSync(onDisk(path), bytes)
      fs.chmodSync(onDisk(path), after.mode)
    } else if (!isExpected) return false
    else if (isModeOnly) fs.chmodSync(onDisk(path), after.mode)
    else fs.renameSync(onDisk(partial), onDisk(path))
    if (inode) restoredInodes.set(inode, path)
    return true
  } finally {
    discard()
  }
}

export async function writeFile(
  contents: Contents,
  path: string,
  file: FileState,
  { isDeleted }: { isDeleted: boolean },
): Promise<void> {
  await contents.writeTo(file.content ?? '', path)
  // A changed file gets the present time, or build tools would take what they made from the undone version as fresh.
  if (isDeleted && isCopied(file)) fs.utimesSync(onDisk(path), new Date(), file.mtime / 1000)
  fs.chmodSync(onDisk(path), file.mode)
}
