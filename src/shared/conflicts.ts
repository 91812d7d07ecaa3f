import type { FileChange, FileDiff } from './contract/agents.ts'

export type Choice = 'current' | 'proposed' | 'both'

/** A missing side is a file that is deleted. */
export interface Conflict {
  current?: string
  proposed?: string
}

const MARKED = /(?<=^\uFEFF?)<{7} current\r?\n([^]*?)^={7}\r?\n([^]*?)^>{7} proposed(?:\r?\n|$)/gm

/** The places where two changes disagree. Without marked places, that is the whole file. */
export function conflictsOf({ merged = '', before, after }: FileDiff): Conflict[] {
  const marked = Array.from(merged.matchAll(MARKED), ([, current, proposed]) => ({ current, proposed }))
  return marked.length > 0 ? marked : [{ current: before, proposed: after }]
}

export function resolve(file: FileDiff, choices: readonly (Choice | undefined)[]): FileChange {
  const texts = conflictsOf(file).map((conflict, index) => {
    const choice = choices[index] ?? 'current'
    return choice === 'both' ? `${conflict.current ?? ''}${conflict.proposed ?? ''}` : conflict[choice]
  })
  // A side's lines all have endings, even where the file's last line has none.
  const fill = (place: string): string => (texts.shift() ?? '').replace(/\r?\n$/, place.endsWith('\n') ? '$&' : '')
  const content = file.merged?.match(MARKED) ? file.merged.replace(MARKED, fill) : texts[0]
  return content === undefined ? { path: file.path, delete: true } : { path: file.path, content }
}
