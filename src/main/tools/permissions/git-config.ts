import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { expandHome, realPathOf } from '../../base/paths.ts'
import type { Repository } from '../../git/repository-layout.ts'

const MAX_SETTINGS_BYTES = 1_000_000
const MAX_CONFIG_FILES = 50

/** One setting of a git config file. Git may not be installed, and must not run on a config that a command wrote. */
export interface GitSetting {
  /** As it stands between the brackets. */
  section: string
  /** In lower case, and without a subsection: `core.hookspath`. */
  key: string
  value: string
  /** As it is written, without the section. */
  text: string
}

/** The text of a small settings file, or nothing if there is none to read. */
export function settingsText(file: string): string {
  try {
    const stats = statSync(file)
    return stats.isFile() && stats.size <= MAX_SETTINGS_BYTES ? readFileSync(file, 'utf8').replace(/^\uFEFF/, '') : ''
  } catch {
    return ''
  }
}

function settingsIn(file: string): GitSetting[] {
  let section = ''
  const lines = settingsText(file)
    .replaceAll(/(?<!\\)\\\r?\n/g, '')
    .split(/\r?\n/)
  return lines.flatMap((line) => {
    const [, header, text = ''] = /^\s*(?:\[((?:"(?:\\.|[^"\\])*"|[^\]"])*)\]\s*)?(.*)$/s.exec(line) ?? []
    section = header ?? section
    const [, name, written = ''] = /^([A-Za-z][\w-]*)\s*=?((?:"(?:\\.|[^"\\])*"|\\.|[^#;"\\])*)/.exec(text) ?? []
    if (!name) return []
    const value = written.trim().replaceAll(/\\(.)|"/g, '$1')
    return { section, key: `${/^[\w-]*/.exec(section)?.[0]}.${name}`.toLowerCase(), value, text }
  })
}

/** The file that an `include` or `includeIf` setting names. */
export function includedBy({ key, value }: GitSetting, file: string, userHome: string): string | undefined {
  return /^include(if)?\.path$/.test(key) ? resolve(dirname(file), expandHome(value, userHome)) : undefined
}

/** The settings of these files and of all that they include, whatever the condition, by file. */
export function readGitConfig(files: string[], userHome: string): Map<string, GitSetting[]> {
  const read = new Map<string, GitSetting[]>()
  const queue = new Set(files)
  for (const file of queue) {
    if (read.size === MAX_CONFIG_FILES) break
    const settings = settingsIn(file)
    read.set(file, settings)
    for (const setting of settings) queue.add(includedBy(setting, file, userHome) ?? file)
  }
  return read
}

export function userGitConfigFiles(userHome: string, env: NodeJS.ProcessEnv = {}): string[] {
  if (env.GIT_CONFIG_GLOBAL) return [env.GIT_CONFIG_GLOBAL]
  return [join(env.XDG_CONFIG_HOME || join(userHome, '.config'), 'git/config'), join(userHome, '.gitconfig')]
}

/** What decides which programs git runs in a repository: its config files, and the folders of `core.hooksPath`. */
export function gitAutorunPaths(
  { root, gitDir, commonDir }: Repository,
  userHome: string,
): { configFiles: string[]; hookFolders: string[] } {
  const files = [...userGitConfigFiles(userHome), join(commonDir, 'config'), join(gitDir, 'config.worktree')]
  const config = readGitConfig(files, userHome)
  const hookFolders = [...config.values()]
    .flat()
    .filter(({ key, value }) => key === 'core.hookspath' && value)
    .map(({ value }) => resolve(root, expandHome(value, userHome)))
    // Husky points git at `.husky/_`, whose scripts run those in `.husky`.
    .map((folder) => realPathOf(basename(folder) === '_' ? dirname(folder) : folder))
  return { configFiles: [...config.keys()].map((file) => realPathOf(file)), hookFolders }
}
