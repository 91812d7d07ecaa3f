import { join, parse } from 'node:path'
import { fail } from '../../../shared/errors.ts'
import { foldersAbove, isDiverted, nameOf, statOf } from '../disk.ts'
import type { FileState } from '../state.ts'
import type { Store } from '../store/store.ts'
import { stepsInForce } from '../store/turns.ts'
import { writeFile } from './apply.ts'

/**
 * Writes what a conflict keeps Undo or Redo from bringing back beside the file, and gives the paths. There are
 * several versions if the user changed the file between the turn's changes.
 */
export async function saveCopies({ turns, contents }: Store, turnId: string, path: string): Promise<string[]> {
  const { folder } = turns.get(turnId)
  const versions = turns
    .changes('turn_id = ? AND path = ?', turnId, path)
    .flatMap(stepsInForce)
    .map(({ before }) => before)
    .filter((state): state is FileState => state?.kind === 'file' && contents.has(state))
  // Its own folder may be gone.
  const place = foldersAbove(path).find((above) => !isDiverted(above) && statOf(above)?.isDirectory())
  if (versions.length === 0 || !place)
    throw fail('not-found', 'checkpoints.errors.noCopy', { name: nameOf(path, folder) })

  const { name, ext } = parse(path)
  const copies: string[] = []
  for (const version of versions) {
    let copy = join(place, `${name}.restored${ext}`)
    for (let count = 2; statOf(copy); count++) copy = join(place, `${name}.restored-${count}${ext}`)
    await writeFile(contents, copy, version, { isDeleted: true })
    copies.push(copy)
  }
  return copies
}
