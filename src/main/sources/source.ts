import { mkdtemp, readFile, readlink, realpath, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import type { InstallPreview } from '../../shared/contract/skill-management.ts'
import { fail } from '../../shared/errors.ts'
import { readObjects } from '../git/library.ts'
import { expandHome } from '../base/paths.ts'
import type { SourcesDeps } from './deps.ts'
import { walk } from './walk.ts'
import { isRemote, parseAddress } from './address.ts'
import { cloneInto } from './clone.ts'
import { download, unreachable } from './download.ts'
import { committedFiles } from './git-files.ts'
import { targetOf, withLinksFollowed } from './links.ts'
import { isSkillFile } from './names.ts'
import { byteMeter, collectFiles, isClutter, type SourceFile } from './source-files.ts'
import { zipFiles } from './zip.ts'

export interface Source {
  kind: InstallPreview['kind']
  /** A full path, or an address without credentials. Opening it again gives the same source. */
  address: string
  files: SourceFile[]
}

export async function openSource(deps: SourcesDeps, given: string, cwd: string | undefined): Promise<Source> {
  const source = await sourceAt(deps, given, cwd)
  return { ...source, files: withLinksFollowed(source.address, source.files) }
}

async function sourceAt(deps: SourcesDeps, given: string, cwd: string | undefined): Promise<Source> {
  if (isRemote(given)) {
    return /\.(zip|skill)$/i.test(parseAddress(given).url) ? remoteZip(deps, given) : repository(deps, given)
  }
  const path = await existingPath(deps, given, cwd)
  const stats = await stat(path)
  if (stats.isDirectory() || isSkillFile(basename(path))) {
    const address = stats.isDirectory() ? path : dirname(path)
    return { kind: 'folder', address, files: await collectFiles(address, folderFiles(address)) }
  }
  if (!stats.isFile()) throw fail('not-found', 'skillInstall.noSource', { source: path })
  byteMeter(path)(stats.size)
  return { kind: 'zip', address: path, files: await collectFiles(path, zipFiles(path, await readFile(path))) }
}

/** The real path of what a person typed, pasted or dropped. */
export async function existingPath(deps: SourcesDeps, given: string, cwd: string | undefined): Promise<string> {
  const bare = given.trim().replace(/^"(.*)"$/, '$1')
  const expanded = expandHome(bare, deps.userHome)
  const path = /^file:/i.test(bare) ? fileURLToPath(bare) : resolve(cwd ?? deps.cwd ?? deps.userHome, expanded)
  return realpath(path).catch(() => {
    throw fail('not-found', 'skillInstall.noSource', { source: path })
  })
}

async function* folderFiles(folder: string): AsyncGenerator<SourceFile> {
  for await (const { path, stats } of walk(folder, isClutter)) {
    const link = stats.isSymbolicLink()
    const executable = !link && (Number(stats.mode) & 0o100) !== 0
    const target = link ? targetOf(path, await readlink(join(folder, path))) : undefined
    yield { path, bytes: Number(stats.size), executable, link, target, read: () => readFile(join(folder, path)) }
  }
}

async function repository(deps: SourcesDeps, given: string): Promise<Source> {
  const { text: address, folder } = parseAddress(given)
  const dir = await mkdtemp(join(tmpdir(), 'prentice-clone-'))
  try {
    const { commit } = await cloneInto(deps, given, dir, { depth: 1 })
    return {
      kind: 'git',
      address,
      files: await collectFiles(
        address,
        committedFiles(readObjects(join(dir, '.git')), commit, folder, byteMeter(address)),
      ),
    }
  } finally {
    await rm(dir, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function remoteZip(deps: SourcesDeps, given: string): Promise<Source> {
  const { text: address } = parseAddress(given)
  try {
    const { response, body } = await download(deps, address + new URL(given).search, {}, byteMeter(address))
    if (!response.ok) throw new Error(`HTTP ${response.status}`)
    return { kind: 'zip', address, files: await collectFiles(address, zipFiles(address, await buffer(body))) }
  } catch (error) {
    throw unreachable(address, error)
  }
}
