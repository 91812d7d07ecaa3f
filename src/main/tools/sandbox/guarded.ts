import { existsSync, globSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { tryOr } from '../../../shared/errors.ts'
import { isInside, realPathOf } from '../../base/paths.ts'
import { type Repository, repositoryAt, worktreeOf } from '../../git/repository-layout.ts'
import { gitAutorunPaths } from '../permissions/git-config.ts'
import { AUTORUN_FILES, type Places } from '../permissions/places.ts'

/** Bubblewrap takes about 3,000 mounts, and each project needs several. Repositories come first. */
const MAX_GUARDED_PROJECTS = 200
const MAX_RESTORED_BYTES = 1_000_000

const SETTINGS_FOLDERS = ['.vscode', '.claude']
const SUBMODULE_SETTINGS = 'modules/{*,*/*,*/*/*}/{config,hooks}'

/** The files through which git, an editor or another agent would run a command's code outside the sandbox. */
export interface Guarded {
  /**
   * On Linux the library stands a placeholder in for a path that is missing. In a project that would break `git init`
   * and end up in `git add -A`, so but for hook folders, only what exists is listed.
   */
  readOnly: string[]
  /** Cannot be read-only, because they are missing or must be removable. They are put back after the command. */
  restored: string[]
  /** An editor's or another agent's, which a command may not create. They are set aside after it. */
  absent: string[]
  /** The `.git` files of worktrees elsewhere. Git takes a worktree whose file it cannot see for deleted. */
  readable: string[]
  repositories: Repository[]
}

/** In the working folder, its direct subfolders and the repository that it lies in. */
export function guardedIn({ cwd, userHome, repository }: Places): Guarded {
  const subfolders = readdirSync(cwd, { withFileTypes: true }).filter((entry) => entry.isDirectory())
  const folders = [cwd, ...subfolders.map(({ name }) => join(cwd, name))]
  const withGit = folders.filter((folder) => existsSync(join(folder, '.git'))).slice(0, MAX_GUARDED_PROJECTS)
  const projects = [...new Set([cwd, ...withGit, ...folders])].slice(0, MAX_GUARDED_PROJECTS)
  const repositories = [repository, ...withGit.map((project) => repositoryAt(project, userHome))].filter(
    (found) => found !== undefined,
  )
  const autorun = projects.flatMap((project) => AUTORUN_FILES.map((name) => join(project, name)))
  const readOnly = autorun.filter(existsSync)
  // A new repository may have its config and hooks.
  const absent = autorun.filter((path) => basename(dirname(path)) !== '.git' && !existsSync(path) && isReal(path))
  const guarded: Guarded = { readOnly, restored: [], absent, readable: [], repositories }

  for (const commonDir of new Set(repositories.map((one) => one.commonDir))) {
    if (commonDir === repository?.commonDir || isInside(commonDir, cwd)) guardGitFolder(commonDir, cwd, guarded)
  }
  for (const one of repositories) {
    const { configFiles, hookFolders } = gitAutorunPaths(one, userHome)
    readOnly.push(...configFiles.filter(existsSync), ...hookFolders.map(asFolder))
  }
  // In a worktree or a submodule, `.git` is a file that says where the settings are.
  readOnly.push(...withGit.map((project) => join(project, '.git')).filter((path) => !existsSync(join(path, 'HEAD'))))

  // A read-only file would stop `git worktree remove` halfway.
  const removable = guarded.restored.filter((path) => basename(path) === '.git').map((path) => dirname(path))
  const isRemovable = (path: string): boolean =>
    guarded.restored.includes(path) || removable.some((worktree) => isInside(path, worktree))
  return {
    ...guarded,
    readOnly: readOnly.filter((path) => !isRemovable(path)),
    restored: [...new Set([...guarded.restored, ...readOnly.filter(isRemovable).flatMap(filesAt)])],
  }
}

/**
 * A job gets the whole folder of git, an editor or another agent read-only. A read-only file loses its mount when it is
 * replaced from outside, as the user's git does with its config, and a job runs long enough for that to happen.
 */
export function guardedFromJob(guarded: Guarded, { cwd, repository }: Places): Guarded {
  const gitFolders = [...new Set(guarded.repositories.map(({ commonDir }) => commonDir))].filter(
    (folder) => folder === repository?.commonDir || isInside(folder, cwd),
  )
  const settingsFolders = guarded.readOnly
    .map((path) => dirname(path))
    .filter((folder) => folder !== cwd && isInside(folder, cwd) && SETTINGS_FOLDERS.includes(basename(folder)))
  const whole = [...new Set([...gitFolders, ...settingsFolders])]
  const isElsewhere = (path: string): boolean => !whole.some((folder) => isInside(path, folder))
  return {
    readOnly: [...whole, ...guarded.readOnly.filter(isElsewhere)],
    restored: guarded.restored.filter(isElsewhere),
    // One that turns up during hours of a job is most likely the user's own.
    absent: [],
    readable: [...gitFolders.filter((folder) => !isInside(folder, cwd)), ...guarded.readable],
    repositories: [],
  }
}

function filesAt(path: string): string[] {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path]
  return readdirSync(path).flatMap((name) => filesAt(join(path, name)))
}

function guardGitFolder(commonDir: string, cwd: string, { readOnly, restored, readable }: Guarded): void {
  const under = (pattern: string): string[] =>
    globSync(pattern, { cwd: commonDir }).map((name) => join(commonDir, name))
  readOnly.push(asFolder(join(commonDir, 'hooks')), ...under('config'), ...under(SUBMODULE_SETTINGS))
  const pointers = ['commondir', 'config.worktree'].map((name) => join(commonDir, name))
  for (const gitDir of under('worktrees/*')) {
    const worktree = worktreeOf(gitDir)
    const own = ['commondir', 'config.worktree'].map((name) => join(gitDir, name))
    if (worktree && isInside(cwd, worktree)) pointers.push(...own, join(gitDir, 'gitdir'))
    else if (worktree && isInside(worktree, cwd)) restored.push(...own, join(worktree, '.git'))
    else {
      // Its files are out of reach, so `git worktree remove` must not get halfway.
      readOnly.push(gitDir)
      if (worktree) readable.push(join(worktree, '.git'))
    }
  }
  for (const path of pointers) (existsSync(path) ? readOnly : restored).push(path)
}

/** Named by a path inside it, a missing folder gets an empty folder as its placeholder, which git passes over. */
function asFolder(path: string): string {
  return existsSync(path) ? path : join(path, 'pre-commit')
}

/** Notes what the guarded files hold. The returned function puts back any that has changed, and says so. */
export function keepUnchanged({ restored, absent }: Guarded): () => string[] {
  const before = restored.map((path) => ({ path, state: stateOf(path) }))
  return () => [
    ...before.flatMap(({ path, state }) => (state === 'other' ? [] : putBack(path, state))),
    ...absent.filter((path) => stateOf(path) !== 'missing').flatMap((path) => putBack(path, 'missing')),
  ]
}

function putBack(path: string, state: Exclude<ReturnType<typeof stateOf>, 'other'>): string | [] {
  const reason = 'a command may not change what git or an editor runs unasked. That takes unsandboxed: true.'
  const folder = dirname(path)
  if (!isReal(folder)) return `Tell the user that ${folder} has become a link: ${reason}`
  const isGone = !tryOr(() => lstatSync(folder).isDirectory(), false)
  if (isGone || isDeepStrictEqual(stateOf(path), state)) return []
  // The change is kept beside it, since it may have been the user's own.
  const aside = `${path}.rejected`
  rmSync(aside, { recursive: true, force: true })
  if (stateOf(path) !== 'missing') renameSync(path, aside)
  if (state === 'missing') return `${path} was removed, to ${aside}: ${reason}`
  writeFileSync(path, state.bytes, { flag: 'wx', mode: state.mode })
  return `${path} was put back, and any new content is in ${aside}: ${reason}`
}

/** Whether no link lies on the way to it. */
const isReal = (path: string): boolean => tryOr(() => realPathOf(path) === path, false)

function stateOf(path: string): { bytes: Buffer; mode: number } | 'missing' | 'other' {
  // It throws where a file stands in place of a folder.
  const stats = tryOr(() => lstatSync(path), undefined)
  if (!stats) return 'missing'
  return stats.isFile() && stats.size <= MAX_RESTORED_BYTES ? { bytes: readFileSync(path), mode: stats.mode } : 'other'
}
