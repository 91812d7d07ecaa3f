import { readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fail, PrenticeError } from '../../../shared/errors.ts'
import { assertInsideAgent } from '../../agents/paths.ts'
import { createPacer } from '../../base/slices.ts'
import { readIfThere, unlessMissing } from '../../git/files.ts'
import type { Objects } from '../../git/objects.ts'
import { assertUnpacksWithinLimit } from '../../sources/source-files.ts'

/** libgit2 unpacks an object of any size, and opens the files by itself. So each that it could open is measured first. */
export async function assertSafeToUnpack(source: string, gitDir: string, signal: AbortSignal): Promise<void> {
  const objects = join(gitDir, 'objects')
  // It would also follow this file into other repositories on the computer.
  if (readIfThere(join(objects, 'info/alternates'))?.toString().trim())
    throw fail('invalid', 'evidence.errors.borrowsObjects', { source })
  const filesIn = (folder: string): string[] =>
    unlessMissing(() => readdirSync(join(objects, folder)))?.map((name) => join(objects, folder, name)) ?? []
  const pace = createPacer(signal)
  async function measure(file: string): Promise<void> {
    await pace()
    const bytes = readIfThere(file)
    try {
      if (bytes) await assertUnpacksWithinLimit(source, file, bytes, signal)
    } catch (error) {
      if (error instanceof PrenticeError) throw error
      throw fail('failed', 'gate.errors.objectMissing', { oid: relative(objects, file), folder: source })
    }
  }
  for (const file of filesIn('pack')) if (file.endsWith('.idx')) await measure(file.replace(/idx$/, 'pack'))
  for (let byte = 0; byte < 256; byte++) {
    for (const file of filesIn(byte.toString(16).padStart(2, '0'))) await measure(file)
  }
}

/** Refuses a folder with a name in it that is a path, or that leads out of the agent's folder or into `.git`. */
export function withSafeNames(objects: Objects): Objects {
  // Most names are in every version, so each is looked at once.
  const safe = new Set<string>()
  return {
    ...objects,
    async tree(oid, like) {
      const tree = await objects.tree(oid, like)
      for (const name of tree.keys()) {
        if (safe.has(name)) continue
        assertInsideAgent(name)
        if (/[/\\]/.test(name)) throw fail('invalid', 'gate.errors.badName', { name })
        safe.add(name)
      }
      return tree
    },
  }
}
