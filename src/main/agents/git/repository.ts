import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encodeCommit } from './commits.ts'
import { statIfThere } from './files.ts'
import { type GitIndex, indexRecord, writeIndex } from './index-file.ts'
import { addObject, type NewObjects, type Objects, writeObjects } from './objects.ts'
import { FIRST_BRANCH, writeHead } from './refs.ts'
import { encodeTree, MODE, type Tree } from './trees.ts'

export interface Repository {
  id: string
  dir: string
  gitDir: string
  objects: Objects
}

/** Windows has no executable bit, so there a file keeps the mode that git recorded. */
export const HAS_FILE_MODES: boolean = process.platform !== 'win32'

const CONFIG = `[core]
\trepositoryformatversion = 0
\tfilemode = ${HAS_FILE_MODES}
\tbare = false
\tautocrlf = false
\tlogallrefupdates = true
`

/** Makes a repository of one commit in a new folder. The files' paths have no folders. */
export async function initRepository(dir: string, files: Record<string, string>, message: string): Promise<void> {
  const gitDir = join(dir, '.git')
  const objects: NewObjects = new Map()
  const tree: Tree = new Map()
  const index: GitIndex = new Map()
  mkdirSync(dir, { recursive: true })
  for (const [path, text] of Object.entries(files)) {
    writeFileSync(join(dir, path), text)
    const entry = { mode: MODE.file, oid: addObject(objects, 'blob', Buffer.from(text)) }
    tree.set(path, entry)
    index.set(path, indexRecord(path, entry, statIfThere(join(dir, path))))
  }
  const root = addObject(objects, 'tree', encodeTree(tree))
  const commit = addObject(objects, 'commit', encodeCommit({ tree: root, parents: [], time: new Date(), message }))
  await writeObjects(gitDir, objects)
  writeIndex(gitDir, index)
  initGitDir(gitDir, commit)
}

export function initGitDir(gitDir: string, commit: string): void {
  writeFileSync(join(gitDir, 'config'), CONFIG)
  writeHead(gitDir, { ref: FIRST_BRANCH, commit })
}
