import { isAscii, isUtf8 } from 'node:buffer'
import type { SkipReason } from '../../../shared/contract/checkpoints.ts'
import { mergeText } from '../../diff/merge.ts'
import { textOf } from '../../text/decode.ts'
import { isDiverted, statOf, targetOfLink } from '../disk.ts'
import { isEquivalent } from '../repository.ts'
import { capture, fileStateOf, isUnchanged, MODE_BITS } from '../scan/capture.ts'
import { type FileState, isCopied, isSameContent, type State, type Step } from '../state.ts'
import type { Contents } from '../store/contents.ts'

/** A larger file is neither merged nor compared by lines. */
export const MAX_TEXT_BYTES: number = 8 * 1024 * 1024

/** What is at a path now, with its content in the store. `expected` saves reading a file that has not changed. */
export async function stateAt(contents: Contents, path: string, expected?: State): Promise<State | undefined> {
  const stats = isDiverted(path) ? undefined : statOf(path)
  if (!stats) return undefined
  if (stats.isDirectory()) return { kind: 'folder', mode: stats.mode & MODE_BITS }
  if (stats.isSymbolicLink()) return { kind: 'link', target: targetOfLink(path) }
  if (isUnchanged(expected, stats)) return expected
  const file = fileStateOf(stats)
  if (!stats.isFile()) return file
  if (expected?.kind === 'file' && !isCopied(expected) && isSameContent(expected, file)) {
    return { ...file, content: expected.content }
  }
  // A large file of another size can be neither the expected one nor merged, so it will stay as it is.
  const mayBeReplaced = stats.size <= MAX_TEXT_BYTES || (isCopied(expected) && expected.size === stats.size)
  return mayBeReplaced ? { ...file, content: await capture(contents, path, stats, true) } : file
}

/** Nothing unless it is a file that is small enough to be treated as text. */
export function bytesIn(contents: Contents, state: State | undefined): Buffer | undefined {
  return isCopied(state) && state.size <= MAX_TEXT_BYTES ? contents.read(state.content) : undefined
}

export interface Reverted {
  state: State | undefined
  /** Later changes are part of it. */
  merged: boolean
  problem?: Extract<SkipReason, 'conflict' | 'not-kept'>
}

/**
 * What a path holds once these steps are taken out of it. Where that clashes with a later change, the later one
 * stands and `problem` says so.
 */
export function revert(contents: Contents, path: string, current: State | undefined, steps: Step[]): Reverted {
  const result: Reverted = { state: current, merged: steps.length > 1 }
  for (const { before, after } of steps.toReversed()) {
    const { state } = result
    if (isEquivalent(contents, path, state, before)) continue
    if (isEquivalent(contents, path, state, after)) result.state = before
    else if (state?.kind === 'folder' && before?.kind === 'folder') continue
    else if (state?.kind === 'file' && after?.kind === 'file' && before?.kind === 'file') {
      const { file, conflict } = mergeFiles(contents, { ours: state, base: after, theirs: before })
      Object.assign(result, { state: file, merged: true }, conflict && { problem: 'conflict' })
    } else {
      result.problem = 'conflict'
    }
  }
  // What is taken away must be kept too, or Redo could not bring it back.
  const isLost = (state: State | undefined): boolean =>
    state?.kind === 'file' ? !contents.has(state) : state?.kind === 'folder' && state.leftOut !== undefined
  const isModeOnly =
    current?.kind === 'file' && result.state?.kind === 'file'
      ? isSameContent(current, result.state)
      : current?.kind === 'folder' && result.state?.kind === 'folder'
  if (!isModeOnly && (isLost(result.state) || isLost(current))) result.problem ??= 'not-kept'
  return result
}

function mergeFiles(
  contents: Contents,
  { ours, base, theirs }: Record<'ours' | 'base' | 'theirs', FileState>,
): { file: FileState; conflict: boolean } {
  const mode = ours.mode === base.mode ? theirs.mode : ours.mode
  if (isSameContent(ours, base)) return { file: { ...theirs, mode }, conflict: false }
  if (isSameContent(theirs, base) || isSameContent(theirs, ours)) return { file: { ...ours, mode }, conflict: false }
  const versions = [ours, base, theirs].flatMap((file) => bytesIn(contents, file) ?? [])
  const encoding = versions.length === 3 && encodingToMerge(versions)
  if (!encoding) return { file: ours, conflict: true }
  const [now = '', left = '', older = ''] = versions.map((version) => version.toString(encoding))
  const { text, conflict } = mergeText({ ours: now, base: left, theirs: older, prefer: 'ours' })
  const bytes = Buffer.from(text, encoding)
  return { file: { ...theirs, mode, size: bytes.length, content: contents.add(bytes), ctime: undefined }, conflict }
}

/** Text in an older encoding, such as GBK, is merged as bytes, so that it stays in that encoding. */
function encodingToMerge(versions: Buffer[]): 'utf8' | 'latin1' | undefined {
  if (versions.some((bytes) => bytes.includes(0))) return undefined
  if (versions.every((bytes) => isUtf8(bytes))) return 'utf8'
  return versions.every((bytes) => isAscii(bytes) || (!isUtf8(bytes) && textOf(bytes))) ? 'latin1' : undefined
}
