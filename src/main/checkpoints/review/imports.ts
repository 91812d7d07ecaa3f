import { readFileSync, statSync } from 'node:fs'
import {
  importsIn,
  isFile,
  MAX_IMPORT_DEPTH,
  MAX_INSTRUCTION_BYTES,
  MAX_INSTRUCTION_FILES,
} from '../../base/instruction-files.ts'
import { realPathOf } from '../../base/paths.ts'
import { decodeLossy } from '../../text/decode.ts'
import { isCopied, type State } from '../state.ts'
import type { Store } from '../store/store.ts'
import { UNREVIEWED } from '../store/turns.ts'
import { linksOn } from './links.ts'

/** The real paths of these files and of all that they import, whether it exists or not, and the links that lead there. */
export function withImports(files: string[], userHome: string): Set<string> {
  const [found, visited] = [new Set<string>(), new Set<string>()]
  let next = files
  for (let depth = 0; depth <= MAX_IMPORT_DEPTH; depth++) {
    const current = next
    next = []
    let read = 0
    for (const file of current) {
      try {
        const real = realPathOf(file)
        if (real !== file) for (const link of linksOn(file)) found.add(link)
        if (visited.has(real)) continue
        visited.add(real)
        found.add(file).add(real)
        if (!isFile(real) || ++read > MAX_INSTRUCTION_FILES || statSync(real).size > MAX_INSTRUCTION_BYTES) continue
        next.push(...importsIn(decodeLossy(readFileSync(real)) ?? '', file, userHome))
      } catch {
        // No chat can read it for instructions either.
      }
    }
  }
  return found
}

/**
 * What the instruction files that await review imported before they were changed. Other chats still read them so, and
 * would follow an import that a turn has taken out into a file that it has rewritten.
 */
export function formerImports({ turns, contents, deps }: Store, more: { path: string; before?: State }[]): string[] {
  const waiting = turns
    .changes(`${UNREVIEWED} AND guidance = path`)
    .map(({ path, steps }) => ({ path, before: steps[0]?.before }))
  return [...waiting, ...more].flatMap(({ path, before }) => {
    if (!isCopied(before) || before.size > MAX_INSTRUCTION_BYTES) return []
    return importsIn(decodeLossy(contents.read(before.content)) ?? '', path, deps.userHome)
  })
}

/** A turn may write a file first and import it later, so its earlier changes are looked at again. */
export function holdImported({ turns, deps }: Store, turnId: string, instructions: string[]): void {
  if (instructions.length === 0) return
  const imported = withImports(instructions, deps.userHome)
  for (const change of turns.changes('turn_id = ? AND guidance IS NULL', turnId)) {
    if (imported.has(change.path)) turns.save({ ...change, guidance: change.path })
  }
}
