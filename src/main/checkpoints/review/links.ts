import { instructionFilesUnder } from '../../base/instruction-files.ts'
import { realPathOf } from '../../base/paths.ts'
import { isAtOrUnder } from '../disk.ts'

/** A link that leads in a circle stands for itself. It must not keep what else a call did from being reviewed. */
export function targetOf(path: string): string {
  try {
    return realPathOf(path)
  } catch {
    return path
  }
}

/** The Markdown files that a folder holds through links to other places, each with its real path. */
export function linkedFilesIn(folder: string): { path: string; target: string }[] {
  return instructionFilesUnder(folder)
    .map((path) => ({ path, target: targetOf(path) }))
    .filter(({ target }) => /\.md$/i.test(target) && !isAtOrUnder(target, folder))
}
