import { createWriteStream, existsSync, statSync } from 'node:fs'
import { glob, lstat, open, readdir, readlink, rename, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { Readable } from 'node:stream'
import { finished, pipeline } from 'node:stream/promises'
import { ZipFile } from 'yazl'
import { codeOf, fail, tryOr } from '../../shared/errors.ts'
import { whyUnwritable } from '../base/disk-errors.ts'
import { copyDatabase } from './database-jobs.ts'
import type { SystemDeps } from './deps.ts'
import { entryNameOf, joinBytes } from './entry-names.ts'
import { isData, MANIFEST } from './home-data.ts'
import { maskSecrets } from './mask-secrets.ts'
import { withWorkFolder } from './work-folder.ts'

const MAX_TRIES = 3
/** The database is most of a backup. zlib's usual level takes far longer over it, and saves little. */
const QUICKEST_LEVEL = 1
/** How much of a file is read or written at once. Each read or write is a trip to the thread pool. */
const CHUNK_BYTES = 2 ** 20

export async function backUp(
  deps: SystemDeps,
  file: string,
  overwrite: boolean,
): Promise<{ file: string; bytes: number }> {
  const folder = dirname(file)
  if (!tryOr(() => statSync(folder).isDirectory(), false))
    throw fail('not-found', 'common.errors.noSuchFolder', { folder })
  const unwritable = whyUnwritable(folder)
  if (unwritable) throw unwritable
  if (!overwrite && existsSync(file)) throw fail('conflict', 'system.backupExists', { file })
  const [secrets] = await Promise.all([deps.secrets.distinctiveValues(), deps.chats.purgeExpired()])
  return withWorkFolder(deps.home, async (work) => {
    const partial = work.partialOf(file)
    // The database records each agent's version, so the two must be from the same moment.
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const before = await agentsFingerprint(deps)
      const snapshot = join(work.folder, `${tries}.db`)
      await copyDatabase(deps.db.name, snapshot, secrets)
      const isSettled = async () => before === (await agentsFingerprint(deps))
      if (!(await writeZip(deps, { snapshot, partial, file, secrets, isSettled }))) continue
      await rename(partial, file)
      return { file, bytes: statSync(file).size }
    }
    throw fail('conflict', 'system.backupBusy')
  })
}

/** Changes with every commit, and when an agent comes or goes. */
async function agentsFingerprint({ home }: SystemDeps): Promise<string> {
  const refs = await Array.fromAsync(glob('*/.git/{HEAD,packed-refs,refs/heads/*}', { cwd: home.agents }))
  return refs
    .sort()
    .map((ref) => `${ref} ${statSync(join(home.agents, ref), { throwIfNoEntry: false })?.mtimeMs}`)
    .join()
}

/** The files of agents and scratch folders. A repository's objects are compressed, and named by their content. */
function mayHoldSecrets(name: string): boolean {
  return /^(agents|workspaces)\//.test(name) && !name.includes('/.git/objects/')
}

interface ZipJob {
  snapshot: string
  partial: string
  file: string
  secrets: string[]
  isSettled(): Promise<boolean>
}

/** Returns false if an agent changed while the files were being read. */
async function writeZip(
  { home }: SystemDeps,
  { snapshot, partial, file, secrets, isSettled }: ZipJob,
): Promise<boolean> {
  const zip = new ZipFile()

  /** Paths are bytes, since a name need not be UTF-8. */
  async function add(path: Buffer, names: Buffer[]): Promise<void> {
    if ([partial, file].includes(path.toString())) return
    const { name, comment } = entryNameOf(names)
    try {
      // An agent, or a whole folder of the home, may be a link to where the user keeps it: its content is the data.
      const stats = await (/^(agents\/)?[^/]+$/.test(name) ? stat : lstat)(path)
      const options = { mode: stats.mode, mtime: stats.mtime, fileComment: comment }
      if (stats.isSymbolicLink()) zip.addBuffer(await readlink(path, 'buffer'), name, options)
      else if (stats.isDirectory()) {
        zip.addEmptyDirectory(name, options)
        for (const child of await readdir(path, 'buffer')) await add(joinBytes([path, child]), [...names, child])
      } else if (stats.isFile()) {
        const bytes = (await open(path)).createReadStream({ highWaterMark: Math.min(stats.size + 1, CHUNK_BYTES) })
        const content = mayHoldSecrets(name) ? Readable.from(maskSecrets(bytes, secrets), { objectMode: false }) : bytes
        // Git has compressed its objects already.
        const compressionLevel = name.includes('/.git/objects/') ? 0 : QUICKEST_LEVEL
        zip.addReadStream(content, name, { ...options, compressionLevel })
        await finished(content)
      }
    } catch (error) {
      // A running chat may delete its files meanwhile.
      if (codeOf(error) !== 'ENOENT') throw error
    }
  }

  async function fill(): Promise<boolean> {
    try {
      zip.addBuffer(Buffer.from(JSON.stringify({ format: MANIFEST.format, time: new Date() })), MANIFEST.name)
      const agents = basename(home.agents)
      await add(Buffer.from(home.agents), [Buffer.from(agents)])
      if (!(await isSettled())) return false
      const others = (await readdir(home.root, 'buffer')).filter(
        (name) => String(name) !== agents && isData(home, String(name)),
      )
      await add(Buffer.from(snapshot), [Buffer.from(basename(home.database))])
      for (const name of others) await add(joinBytes([Buffer.from(home.root), name]), [name])
      return true
    } finally {
      zip.end()
    }
  }

  const written = pipeline(
    zip.outputStream,
    createWriteStream(partial, { mode: 0o600, flush: true, highWaterMark: CHUNK_BYTES }),
  )
  return (await Promise.all([fill(), written]))[0]
}
