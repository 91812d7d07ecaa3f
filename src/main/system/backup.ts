import { createWriteStream, existsSync, statSync } from 'node:fs'
import { type FileHandle, glob, lstat, open, readdir, readlink, rename, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { Readable } from 'node:stream'
import { finished, pipeline } from 'node:stream/promises'
import { ZipFile } from 'yazl'
import type { Backup } from '../../shared/contract/system.ts'
import { codeOf, fail, tryOr } from '../../shared/errors.ts'
import { whyUnwritable } from '../base/disk-errors.ts'
import { copyDatabase } from './database-jobs.ts'
import type { SystemDeps } from './deps.ts'
import { entryNameOf, joinBytes } from './entry-names.ts'
import { isData, MANIFEST } from './home-data.ts'
import { maskSecrets } from './mask-secrets.ts'
import { isArchive, MAX_SEARCHED_BYTES, objectsHoldSecret, withoutSecrets } from './packed-secrets.ts'
import { withWorkFolder } from './work-folder.ts'

const MAX_TRIES = 3
/** The database is most of a backup. zlib's usual level takes far longer over it, and saves little. */
const QUICKEST_LEVEL = 1
/** How much of a file is read or written at once. Each read or write is a trip to the thread pool. */
const CHUNK_BYTES = 2 ** 20

export async function backUp(deps: SystemDeps, file: string, overwrite: boolean): Promise<Backup> {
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
      const withKeys = new Set<string>()
      if (!(await writeZip(deps, { snapshot, partial, file, secrets, withKeys, isSettled }))) continue
      await rename(partial, file)
      return {
        file,
        bytes: statSync(file).size,
        historiesWithKeys: [...withKeys],
        hasLockedKeys: deps.secrets.hasLockedKeys(),
      }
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

const isGitObject = (name: string): boolean => /\/\.git\/(modules\/.+\/)?objects\//.test(name)

/** A file's content as it goes into the backup. Only the files of agents and scratch folders may hold secrets. */
async function contentOf(
  handle: FileHandle,
  name: string,
  size: number,
  { secrets, withKeys }: ZipJob,
): Promise<Readable> {
  const stream = (): Readable => handle.createReadStream({ highWaterMark: Math.min(size + 1, CHUNK_BYTES) })
  const whole = (): Promise<Buffer> => handle.readFile().finally(() => handle.close())
  const streamOf = (chunks: Buffer[] | AsyncIterable<Buffer>): Readable => Readable.from(chunks, { objectMode: false })
  if (secrets.length === 0 || !/^(agents|workspaces)\//.test(name)) return stream()
  if (isGitObject(name)) {
    if (size > MAX_SEARCHED_BYTES) return stream()
    const bytes = await whole()
    if (await objectsHoldSecret(name, bytes, secrets)) withKeys.add(name.slice(0, name.indexOf('/.git/')))
    return streamOf([bytes])
  }
  const isWhole =
    size <= CHUNK_BYTES ||
    (size <= MAX_SEARCHED_BYTES && isArchive((await handle.read(Buffer.alloc(4), 0, 4, 0)).buffer))
  return streamOf(isWhole ? [await withoutSecrets(await whole(), secrets)] : maskSecrets(stream(), secrets))
}

interface ZipJob {
  snapshot: string
  partial: string
  file: string
  secrets: string[]
  /** Is given the repositories whose commits hold a secret. */
  withKeys: Set<string>
  isSettled(): Promise<boolean>
}

/** Returns false if an agent changed while the files were being read. */
async function writeZip({ home }: SystemDeps, job: ZipJob): Promise<boolean> {
  const { snapshot, partial, file, isSettled } = job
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
        const content = await contentOf(await open(path), name, stats.size, job)
        // Git has compressed its objects already.
        const compressionLevel = isGitObject(name) ? 0 : QUICKEST_LEVEL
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
