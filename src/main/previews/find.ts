import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { PreviewFile } from '../../shared/contract/previews.ts'
import { codeOf } from '../../shared/errors.ts'
import { resolveLookAlikes } from '../base/look-alike-path.ts'
import { expandHome, isInside, ownFolder, realPathOf, shownPath } from '../base/paths.ts'
import { credentialPaths, isCredential, isInPrenticeHome } from '../tools/permissions/places.ts'
import type { PreviewsDeps } from './deps.ts'

/** Looking for a look-alike lists a folder, so it is done only for what models retype: spaces, quotes and dashes. */
const MAY_BE_RETYPED = /[\s'"-]/

interface Search {
  chatId: string
  from?: string
  confined?: boolean
}

/** Returns the function that gives the file for a path, if the chat may show it. */
export function fileFinder(
  deps: PreviewsDeps,
  { chatId, from, confined }: Search,
): (path: string) => PreviewFile | undefined {
  const { hub } = deps.chats
  const chat = hub.store.chats.get(chatId)
  const scratchDir = hub.scratchDir(chat.parent?.chatId ?? chat.id)
  const scratch = ownFolder(scratchDir)
  const cwd = realPathOf(chat.cwd ?? scratch)
  const home = realPathOf(deps.home.root)
  const userHome = realPathOf(deps.userHome)
  const credentials = credentialPaths(userHome)
  const spellings = [cwd, scratch, chat.cwd ?? scratchDir, scratchDir]

  function mayShow(path: string): boolean {
    if (confined && !(from && isInside(path, from))) return false
    if (isInside(path, scratch)) return true
    if (!isInside(path, cwd) || isInside(path, '/proc')) return false
    return !isInPrenticeHome(path, { home, scratch }) && !isCredential(path, credentials)
  }

  function fileAt(written: string, given: string): PreviewFile | undefined {
    // Before the disk is touched: merely looking at a share makes Windows sign in to its server.
    if (!spellings.some((folder) => isInside(written, folder))) return undefined
    try {
      const path = realPathOf(MAY_BE_RETYPED.test(given) ? resolveLookAlikes(written) : written)
      const stats = statSync(path, { throwIfNoEntry: false })
      if (!stats?.isFile() || !mayShow(path)) return undefined
      const name = shownPath(path, isInside(path, scratch) ? scratch : cwd)
      return { path, name, size: stats.size, version: [stats.ino, stats.size, stats.ctimeMs].join('-') }
    } catch (error) {
      // Such as a loop of links, or a name that is too long to be one.
      if (codeOf(error)) return undefined
      throw error
    }
  }

  const starts = from ? [from] : [...new Set([cwd, scratch])]
  return (given) =>
    starts
      .values()
      .map((start) => fileAt(resolve(start, expandHome(given, userHome)), given))
      .find(Boolean)
}
