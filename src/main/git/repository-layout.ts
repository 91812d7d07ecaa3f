import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { isInside, realPathOf } from '../base/paths.ts'

const MAX_POINTER_BYTES = 8192

/** Where the parts of one of the user's repositories are, as real paths. */
export interface Repository {
  /** The top of the checked-out files. */
  root: string
  /** Holds this checkout's `HEAD` and index. */
  gitDir: string
  /** Holds the objects, refs, config and hooks. It differs from `gitDir` only in a linked worktree. */
  commonDir: string
}

/** The repository that a real path lies in. One at `~` or above, as for dotfiles, does not count for folders below it. */
export function repositoryOf(folder: string, userHome: string): Repository | undefined {
  for (let root = folder; root === folder || !isInside(userHome, root); root = dirname(root)) {
    if (existsSync(join(root, '.git'))) return repositoryAt(root, userHome)
    if (root === dirname(root)) break
  }
  return undefined
}

/** The top of the repository that a real path lies in, or else the folder itself. */
export function projectRootOf(folder: string, userHome: string): string {
  return repositoryOf(folder, realPathOf(userHome))?.root ?? folder
}

/** What a command in this working folder may write of its repository, outside the folder itself. */
export function gitFoldersOutside(cwd: string, userHome: string): string[] {
  const folder = realPathOf(cwd)
  const repository = repositoryOf(folder, realPathOf(userHome))
  return repository && !isInside(repository.commonDir, folder) ? [repository.commonDir] : []
}

/** A command can write a `.git` file that names any repository, so one counts only if that repository agrees. */
export function repositoryAt(root: string, userHome: string): Repository | undefined {
  const dotGit = join(root, '.git')
  if (lstatSync(dotGit, { throwIfNoEntry: false })?.isDirectory()) {
    return existsSync(join(dotGit, 'HEAD')) ? { root, gitDir: dotGit, commonDir: dotGit } : undefined
  }
  const gitDir = pathIn(dotGit)
  if (!gitDir || !existsSync(join(gitDir, 'HEAD'))) return undefined
  if (basename(dirname(gitDir)) === 'worktrees' && worktreeOf(gitDir) === root) {
    const commonDir = dirname(dirname(gitDir))
    return existsSync(join(commonDir, 'HEAD')) ? { root, gitDir, commonDir } : undefined
  }
  const outer = root === dirname(root) ? undefined : repositoryOf(dirname(root), userHome)
  return outer && isInside(gitDir, join(outer.gitDir, 'modules')) ? { root, gitDir, commonDir: gitDir } : undefined
}

/** The folder of the linked worktree that `.git/worktrees/<name>` belongs to, if each names the other. */
export function worktreeOf(gitDir: string): string | undefined {
  const dotGit = pathIn(join(gitDir, 'gitdir'))
  return dotGit && basename(dotGit) === '.git' && pathIn(dotGit) === gitDir ? dirname(dotGit) : undefined
}

/** Reads one of git's files that hold a single path. */
function pathIn(file: string): string | undefined {
  try {
    const stats = lstatSync(file)
    if (!stats.isFile() || stats.size > MAX_POINTER_BYTES) return undefined
    const written = readFileSync(file, 'utf8').replace(/^gitdir: |[\r\n]+$/g, '')
    return realPathOf(resolve(dirname(file), written))
  } catch {
    return undefined
  }
}
