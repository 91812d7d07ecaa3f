import { hash } from 'node:crypto'
import { isAbsolute, join } from 'node:path'
import { writeFileSync } from 'atomically'
import { expandHome, realPathOf } from '../../base/paths.ts'
import { looksSecret } from '../../text/redact.ts'
import { includedBy, readGitConfig, settingsText, userGitConfigFiles } from '../permissions/git-config.ts'

/** Under `~`. They say which registry or mirror to use. */
const PACKAGE_SETTINGS = [
  ['.config/pip/pip.conf', '.pip/pip.conf', 'Library/Application Support/pip/pip.conf', '.config/uv/uv.toml'],
  ['.config/go/env', 'Library/Application Support/go/env', '.cargo/config.toml', '.cargo/config', '.condarc'],
  ['.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.gemrc', '.config/mise/config.toml'],
].flat()

/** A token often stands in place of the user's name. */
const USER_IN_URL = /https?:\/\/[^/\s]+@/

/** Git's upkeep would go on in the background, and be killed when the command ends. */
const NO_GIT_UPKEEP = '[gc]\nauto = 0\n[maintenance]\nauto = false'

/** What commands get of the user's own settings for git and package managers. */
export interface UserSettings {
  /** Files that hold no secret, to be read where they are. */
  readable: string[]
  /** These point at copies from which the secrets were left out. */
  variables: Record<string, string>
  /** Cargo's settings, if they are readable. No variable can point at them. */
  cargo: string | undefined
}

/** Writes the copies into `folder`. */
export function prepareUserSettings(userHome: string, env: NodeJS.ProcessEnv, folder: string): UserSettings {
  const copyOf = (file: string): string => join(folder, hash('sha256', file).slice(0, 12))
  function save(original: string, lines: string[]): string {
    const copy = copyOf(original)
    const text = lines.join('\n')
    if (settingsText(copy) !== text) writeFileSync(copy, text, { fsync: false })
    return copy
  }

  const gitFiles = userGitConfigFiles(userHome, env)
  const gitConfig = readGitConfig(gitFiles, userHome)
  const include = (file: string): string => `path = ${JSON.stringify(copyOf(file))}`
  for (const [file, settings] of gitConfig) {
    const lines = settings.flatMap((setting) => {
      const { section, key, text } = setting
      if (key === 'http.extraheader' || holdsSecret(text) || USER_IN_URL.test(section)) return []
      const included = includedBy(setting, file, userHome)
      return `[${section}] ${included ? include(included) : text}`
    })
    save(file, lines)
  }
  const gitLists = [...gitConfig.values()]
    .flat()
    .filter(({ key }) => ['core.excludesfile', 'core.attributesfile', 'commit.template'].includes(key))
    .map(({ value }) => expandHome(value, userHome))
    .filter((path) => isAbsolute(path))

  const npmrc = join(userHome, '.npmrc')
  // A command could have made it a link to a file that it may not see.
  const npmLines = realPathOf(npmrc).endsWith('npmrc') ? settingsText(npmrc).split(/\r?\n/) : []
  const npmSettings = npmLines.filter((line) => !/^\s*[#;]/.test(line) && !holdsSecret(line))

  const inHome = [...PACKAGE_SETTINGS, '.config/git/ignore', '.config/git/attributes'].map((name) =>
    join(userHome, name),
  )
  const readable = [...inHome, ...gitLists].filter((file) => {
    const text = settingsText(file)
    return text && !text.split('\n').some(holdsSecret)
  })
  return {
    readable,
    cargo: readable.find((file) => file.includes('/.cargo/')),
    variables: {
      GIT_CONFIG_GLOBAL: save('git', [...gitFiles.map((file) => `[include] ${include(file)}`), NO_GIT_UPKEEP]),
      ...(npmSettings.some(Boolean) && { npm_config_userconfig: save(npmrc, npmSettings) }),
    },
  }
}

/** The name in `//host/:_authToken=...` is `_authToken`. */
function holdsSecret(line: string): boolean {
  const name = /([\w-]{1,100})"?\s*(=|:\s|\s")/.exec(line)?.[1] ?? ''
  return looksSecret(name, line) || USER_IN_URL.test(line)
}
