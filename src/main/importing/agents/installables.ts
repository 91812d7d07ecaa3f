import { lstatSync } from 'node:fs'
import { basename, join, posix } from 'node:path'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { PROMPT_FOLDERS, type PromptKind, USER_SKILL_FOLDERS } from '../../base/guidance.ts'
import { isInside, realPathOf } from '../../base/paths.ts'
import { findSkills, folderOf, skillFilesOf } from '../../skills/install/candidates.ts'
import { pluginSummaryOf } from '../../skills/install/installed-plugins.ts'
import { asPlugin, type MadePlugin, promptsAsPlugin } from '../../skills/install/made-plugins.ts'
import { folderNameOf } from '../../skills/install/scaffold.ts'
import { SOURCE_FILE } from '../../sources/names.ts'
import { openSource, type Source } from '../../sources/source.ts'
import type { Caution, Collector } from './collector.ts'
import { childrenOf } from './home.ts'

/** Prentice reads some programs' folders where they are. A copy would only hide later edits. */
function isReadInPlace(collect: Collector, path: string): boolean {
  const folders = [...USER_SKILL_FOLDERS, ...Object.values(PROMPT_FOLDERS)]
  const isRead = folders.some((folder) => isInside(realPathOf(path), realPathOf(join(collect.deps.userHome, folder))))
  if (isRead) collect.leaveFiles('inPlace', path)
  return isRead
}

const sourceAt = (collect: Collector, path: string): Promise<Source | undefined> =>
  collect.attempt(path, () => openSource(collect.deps, path, undefined))

/** Each folder is read by itself, so that a link is followed and a broken one costs only itself. */
export async function collectSkills(collect: Collector, root: string, bundled: string[] = []): Promise<void> {
  if (!(await collect.attempt(root, async () => true)) || isReadInPlace(collect, root)) return
  for (const path of childrenOf(root).filter((child) => !lstatSync(child).isFile())) {
    const source = isReadInPlace(collect, path) ? undefined : await sourceAt(collect, path)
    if (!source) continue
    const skills = (await collect.attempt(path, () => findSkills(source))) ?? []
    const isNested = (folder: string): boolean =>
      skills.some((outer) => outer.path !== folder && (outer.path === '' || folder.startsWith(`${outer.path}/`)))
    for (const folder of skillFilesOf(source).map((file) => folderOf(file.path))) {
      const candidate = skills.find((skill) => skill.path === folder)
      if (isNested(folder)) continue
      if (!candidate) collect.leave(collect.nameOf(join(path, folder)), phrase('importing.left.badSkill'))
      else {
        const caution = bundled.includes(candidate.name) ? 'bundled' : undefined
        collect.add('skills', candidate.name, { kind: 'install', source, candidate }, caution)
      }
    }
  }
}

export async function collectPrompts(collect: Collector, folder: string, kind: PromptKind): Promise<void> {
  const source = isReadInPlace(collect, folder) ? undefined : await sourceAt(collect, folder)
  const inPlugin = posix.basename(PROMPT_FOLDERS[kind])
  const name = folderNameOf(`${collect.home.product.name} ${kind === 'command' ? '' : inPlugin}`)
  const candidate = source && (await collect.attempt(folder, () => promptsAsPlugin(source, kind, name)))
  if (!candidate || !isUsable(collect, candidate)) return
  const { commands, subagents } = candidate.plugin.parts
  const shown = [...commands.map((command) => `/${command}`), ...subagents].join(' ')
  collect.add('commands', shown, { kind: 'install', source, candidate })
}

export async function collectPlugin(
  collect: Collector,
  given: string,
  folder: string,
  caution?: Caution,
): Promise<void> {
  const source = await sourceAt(collect, folder)
  const name = folderNameOf(given) || 'plugin'
  const files = source?.files.filter(({ path }) => basename(path) !== SOURCE_FILE) ?? []
  const candidate = source && (await collect.attempt(folder, () => asPlugin(name, files)))
  if (candidate && isUsable(collect, candidate))
    collect.add('plugins', name, { kind: 'install', source, candidate }, caution)
}

/** Lists what the plugin must leave behind. */
function isUsable(collect: Collector, { name, plugin }: MadePlugin): boolean {
  const { whyNot } = pluginSummaryOf(plugin)
  for (const reason of whyNot ? [whyNot] : plugin.leftOut) collect.leave(name, reason)
  return !whyNot
}
