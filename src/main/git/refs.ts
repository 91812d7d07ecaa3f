import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readIfThere } from './files.ts'

export interface Head {
  /** The branch, or `HEAD` when it is detached. */
  ref: string
  commit: string
}

const textOf = (gitDir: string, name: string): string | undefined => readIfThere(join(gitDir, name))?.toString().trim()

/**
 * Returns nothing if HEAD names no commit. It is read by hand, since isomorphic-git is too slow to load before a
 * request.
 */
export function readHead(gitDir: string): Head | undefined {
  const head = textOf(gitDir, 'HEAD')
  const branch = head?.includes('..') ? undefined : /^ref: (refs\/\S+)$/.exec(head ?? '')?.[1]
  const commit = branch ? (textOf(gitDir, branch) ?? packedRef(gitDir, branch)) : head
  return commit && /^[0-9a-f]{40}$/.test(commit) ? { ref: branch ?? 'HEAD', commit } : undefined
}

function packedRef(gitDir: string, ref: string): string | undefined {
  const lines = textOf(gitDir, 'packed-refs')?.split('\n')
  return lines?.find((line) => line.slice(41) === ref)?.slice(0, 40)
}

const REWRITING = ['rebase-merge', 'rebase-apply', 'BISECT_LOG']
const UNFINISHED = [...REWRITING, 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'index.lock']

/** Whether git is moving HEAD through temporary commits, as in the middle of `git pull --rebase`. */
export const isRewriting = (gitDir: string): boolean => REWRITING.some((name) => existsSync(join(gitDir, name)))

/** The file that shows that git itself is at work in the repository. */
export function unfinishedWork(gitDir: string): string | undefined {
  return UNFINISHED.map((name) => join(gitDir, name)).find((file) => existsSync(file))
}
