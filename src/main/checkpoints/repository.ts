import { decodeIndex, stagedIn } from '../git/index-file.ts'
import { isCopied, isSame, type State } from './state.ts'
import type { Contents } from './store/contents.ts'

/** The `.git` that a path is or lies in. Its files make sense only together, so they are restored all or not at all. */
export function repositoryOf(path: string): string | undefined {
  return /^.*?[/\\]\.git(?=$|[/\\])/.exec(path)?.[0]
}

/** Git names these by their content, and a later commit may rely on one without having written it. */
export function isGitObject(path: string): boolean {
  return /\.git[/\\]((modules[/\\].+|lfs)[/\\])?objects[/\\]/.test(path)
}

/** Like `isSame`, but overlooks the file times in git's index, which every `git status` may write anew. */
export function isEquivalent(contents: Contents, path: string, one?: State, other?: State): boolean {
  if (isSame(one, other)) return true
  if (!/[/\\]index$/.test(path) || !repositoryOf(path) || !isCopied(one) || !isCopied(other)) return false
  const [first, second] = [one, other].map(({ content }) => decodeIndex(contents.read(content)))
  return first !== undefined && second !== undefined && stagedIn(first).equals(stagedIn(second))
}
