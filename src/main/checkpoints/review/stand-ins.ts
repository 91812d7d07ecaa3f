import { mkdirSync, symlinkSync } from 'node:fs'
import { cp, mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { namesIn } from '../../base/folders.ts'
import { isAtOrUnder, realPathOf } from '../../base/paths.ts'
import { isSkillFile } from '../../sources/names.ts'
import { isDiverted, onDisk, statOf } from '../disk.ts'
import { repositoryOf } from '../repository.ts'
import { writeFile } from '../restore/apply.ts'
import { walk } from '../scan/walk.ts'
import type { StandIn } from '../service.ts'
import { isCopied } from '../state.ts'
import type { Store } from '../store/store.ts'
import { type Held, heldBack } from './held.ts'
import { linkedFilesIn } from './links.ts'

/** Gives, for a chat, the skills that others have changed, each written out as it was: its scripts need real files. */
export function createStandIns(store: Store): (chatId: string) => Promise<StandIn[]> {
  const copies = new Map<string, Promise<string>>()
  store.deps.onClose(async () => {
    for (const copy of await Promise.allSettled(copies.values())) {
      if (copy.status === 'fulfilled') await rm(dirname(copy.value), { recursive: true, force: true, maxRetries: 3 })
    }
  })

  async function standInFor(folder: string, held: Held[]): Promise<StandIn> {
    const top = held.find(({ path }) => path === folder)?.reviewed
    if (top?.kind === 'link') return { folder, copy: realPathOf(resolve(dirname(folder), top.target)) }
    const isNew = held.some(({ path, reviewed }) => !reviewed && isSkillFileOf(folder, path))
    if (isNew || held.every(({ path }) => path === folder)) return { folder }
    // The user's edits to its other files count at once.
    const { fresh } = await walk(folder, { previous: undefined, phase: 'before', home: store.deps.home.root })
    const stamps = fresh.map(({ path, stats }) => [path, stats.size, stats.ctimeMs])
    const key = JSON.stringify([folder, stamps, held.map(({ path, reviewed }) => [path, reviewed])])
    const copy = copies.get(key) ?? write(store, folder, held)
    copies.set(key, copy)
    copy.catch(() => copies.delete(key))
    return { folder, copy: await copy }
  }

  return (chatId) =>
    store.holding(async () => {
      const skills = Map.groupBy(await heldBack(store, chatId), ({ guidance }) => guidance)
      const standIns = []
      for (const [folder, held] of skills) {
        if (!statOf(folder)?.isFile()) standIns.push(await standInFor(folder, held))
      }
      return standIns
    })
}

function isSkillFileOf(folder: string, path: string): boolean {
  return dirname(path) === folder && isSkillFile(basename(path))
}

async function write({ contents }: Store, folder: string, held: Held[]): Promise<string> {
  const copy = join(await realpath(await mkdtemp(join(tmpdir(), 'prentice-reviewed-'))), basename(folder))
  const changed = new Set(held.map(({ path }) => path))
  // A command's relative link would lead nowhere from the copy, and what it leads to may be what was changed.
  const isSkill = namesIn(folder).some((name) => name === '.claude-plugin' || isSkillFile(name))
  const isUnchanged = ({ path }: { path: string }): boolean => !held.some((one) => isAtOrUnder(path, one.path))
  const linked = linkedFilesIn(folder).filter(
    (one) => isUnchanged(one) && (!isSkill || isSkillFileOf(folder, one.path)),
  )
  const leadsOut = (path: string): boolean =>
    linked.some((one) => isAtOrUnder(one.path, path)) && statOf(path)?.isSymbolicLink() === true
  const filter = (path: string): boolean =>
    !changed.has(path) && !leadsOut(path) && !repositoryOf(relative(dirname(folder), path))
  if (statOf(folder)?.isDirectory()) await cp(folder, copy, { recursive: true, verbatimSymlinks: true, filter })
  const targets = linked.map(({ path, target }): Pick<Held, 'path' | 'reviewed'> => {
    const earlier = held.find((one) => one.path === target)
    return { path, reviewed: earlier ? earlier.reviewed : { kind: 'link', target } }
  })
  for (const { path, reviewed } of [...held.filter((one) => isAtOrUnder(one.path, folder)), ...targets]) {
    const to = join(copy, relative(folder, path))
    if (!reviewed || isDiverted(to) || statOf(to)) continue
    mkdirSync(onDisk(dirname(to)), { recursive: true })
    if (reviewed.kind === 'link') symlinkSync(onDisk(reviewed.target), onDisk(to))
    else if (isCopied(reviewed)) await writeFile(contents, to, reviewed, { isDeleted: false })
  }
  return copy
}
