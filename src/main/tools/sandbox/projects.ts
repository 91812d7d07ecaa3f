import { existsSync, globSync, lstatSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { AUTORUN_FILES } from '../permissions/places.ts'

/** In a folder of many projects, only this many are looked at. */
const MAX_GUARDED_SUBFOLDERS = 200

/** Where git finds the settings of submodules and worktrees, under `.git`. */
const NESTED_GIT_SETTINGS = [
  'config.worktree',
  'modules/{*,*/*,*/*/*}/{config,hooks}',
  'worktrees/*/{commondir,config.worktree}',
]

/**
 * What other programs run unasked in the working folder and its direct subfolders.
 * On Linux the library stands a placeholder in for a path that is missing. In a project that would break `git init`
 * and end up in `git add -A`, so only what exists is listed.
 */
export function autorunPathsIn(cwd: string): string[] {
  return projectsIn(cwd).flatMap((project) => {
    const existing = AUTORUN_FILES.map((name) => join(project, name)).filter((path) => existsSync(path))
    const git = join(project, '.git')
    if (!existsSync(git)) return existing
    // In a worktree or a submodule, it is a file that says where the settings are.
    if (!isRepository(project)) return [...existing, git]
    const nested = globSync(NESTED_GIT_SETTINGS, { cwd: git }).map((name) => join(git, name))
    return [...new Set([...existing, join(git, 'hooks')]), ...nested]
  })
}

/**
 * `.git/commondir` makes git take its config and hooks from another folder. No placeholder can keep it out, since git
 * fails on an empty one. So the returned function removes any that has appeared, and says so.
 */
export function watchRepositories(cwd: string): () => string[] {
  const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined
  const redirectOf = (project: string): string => join(project, '.git/commondir')
  const watched = projectsIn(cwd).filter((project) => isRepository(project) && !isThere(redirectOf(project)))
  return () =>
    watched
      .map(redirectOf)
      .filter(isThere)
      .map((path) => {
        rmSync(path, { recursive: true })
        return `${path} was removed: a command may not change where git finds its config and hooks.`
      })
}

function isRepository(project: string): boolean {
  return existsSync(join(project, '.git/HEAD'))
}

function projectsIn(cwd: string): string[] {
  const subfolders = readdirSync(cwd, { withFileTypes: true }).filter((entry) => entry.isDirectory())
  return [cwd, ...subfolders.slice(0, MAX_GUARDED_SUBFOLDERS).map(({ name }) => join(cwd, name))]
}
