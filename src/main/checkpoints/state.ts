/** What is at a path. Wherever a state may be missing, that means that nothing is there. */
export type State = FileState | LinkState | FolderState

export interface FileState {
  kind: 'file'
  mode: number
  size: number
  mtime: number
  inode: number
  /** Names what the store holds: see `store/contents.ts`. Missing if the file could not be kept. */
  content?: string
  /** Missing if the file was written so lately that another write might leave its times as they are. */
  ctime?: number
}

export interface LinkState {
  kind: 'link'
  target: string
}

export interface FolderState {
  kind: 'folder'
  mode: number
  /** What it holds is unknown, which is not the same as nothing. */
  leftOut?: 'regenerable' | 'unread'
}

/** One change to one path. */
export interface Step {
  before?: State
  after?: State
}

export const LINK_PREFIX = 'link-'

/** Whether the store has bytes of its own for the file, which nothing done to the file can spoil. */
export function isCopied(state: State | undefined): state is FileState & { content: string } {
  return state?.kind === 'file' && state.content !== undefined && !state.content.startsWith(LINK_PREFIX)
}

export function isSameContent(one: FileState, other: FileState): boolean {
  if (isCopied(one) && isCopied(other)) return one.content === other.content
  return one.inode === other.inode && one.size === other.size && one.mtime === other.mtime
}

export function isSame(one: State | undefined, other: State | undefined): boolean {
  if (one?.kind === 'file' && other?.kind === 'file') return one.mode === other.mode && isSameContent(one, other)
  if (one?.kind === 'link' && other?.kind === 'link') return one.target === other.target
  if (one?.kind === 'folder' && other?.kind === 'folder') return one.mode === other.mode
  return !one && !other
}

/** Steps that follow on from each other become one. They stay apart where someone else's change lies between. */
export function withStep(steps: Step[], next: Step): Step[] {
  const last = steps.at(-1)
  const follows = last && isSame(last.after, next.before)
  const step = follows ? { before: last.before, after: next.after } : next
  const earlier = follows ? steps.slice(0, -1) : steps
  return isSame(step.before, step.after) ? earlier : [...earlier, step]
}
