import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { checkout } from './checkout.ts'
import { createBatch, readObjects, writeHead } from '../../git/library.ts'
import { HAS_FILE_MODES } from './repository.ts'
import { APP_AUTHOR, type InMemoryObjects, MODE, overlay, type Tree } from '../../git/objects.ts'
import { snapshotOf } from '../../git/trees.ts'

// isomorphic-git's `init` would tell git to ignore file modes, links and letter case on every system.
const CONFIG = `[core]
\trepositoryformatversion = 0
\tfilemode = ${HAS_FILE_MODES}
\tbare = false
\tautocrlf = false
\tlogallrefupdates = true
`

/** Makes a repository of one commit in a new folder. The files' paths have no folders. */
export async function initRepository(dir: string, files: Record<string, string>, message: string): Promise<void> {
  const batch = createBatch()
  const root: Tree = new Map()
  for (const [path, text] of Object.entries(files)) {
    root.set(path, { mode: MODE.file, oid: await batch.addBlob(Buffer.from(text)) })
  }
  const tree = await batch.addTree(root)
  const commit = await batch.addCommit({ tree, parents: [], author: APP_AUTHOR, time: new Date(), message })
  await batch.save(join(dir, '.git'))
  await completeRepository(dir, commit, batch.held)
}

/** Gives a folder that has only git's objects its settings, its branch and the files of `commit`. */
export async function completeRepository(
  dir: string,
  commit: string,
  held: InMemoryObjects = {},
  signal?: AbortSignal,
): Promise<void> {
  const gitDir = join(dir, '.git')
  writeFileSync(join(gitDir, 'config'), CONFIG)
  await writeHead(gitDir, { ref: 'refs/heads/main', commit })
  const objects = overlay(readObjects(gitDir), held)
  const version = await snapshotOf(objects, commit)
  const paths = [...(await version.files()).keys()]
  await checkout(
    { id: '', dir, gitDir, objects },
    version,
    paths.map((path) => [path, []]),
    signal,
  )
}
