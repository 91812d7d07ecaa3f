import { existsSync, globSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { quoted } from '../../base/quoted.ts'
import { writeFileSync } from 'atomically'

/** The part of a working folder's package cache that holds what its commands installed. */
export const INSTALLS = 'installed'

/** Where the user's own `pip install --user` went, under `~`, and the same place under `PYTHONUSERBASE`. */
const USER_SITES = [
  { pattern: '.local/lib/python3.*/site-packages', inBase: (version: string) => `lib/python${version}/site-packages` },
  { pattern: 'Library/Python/3.*/lib/python/site-packages', inBase: () => 'lib/python/site-packages' },
]

export interface Installs {
  variables: Record<string, string>
  /** Lines to run before the command. They run inside, since a command may have left links in the folder. */
  setup: string[]
  path: string
}

/** Sends what would be installed for the whole system or user to the working folder's cache, and makes it usable. */
export function installsIn(
  { packageCache, settings, userHome }: Record<'packageCache' | 'settings' | 'userHome', string>,
  env: NodeJS.ProcessEnv,
): Installs {
  const prefix = join(packageCache, INSTALLS)
  const programs = join(prefix, 'bin')
  // uv looks for Pythons in only one folder of its own, and then on the PATH.
  const userPythons = globSync('*/bin', {
    cwd: env.UV_PYTHON_INSTALL_DIR ?? join(userHome, '.local/share/uv/python'),
    withFileTypes: true,
  })
  return {
    variables: {
      npm_config_prefix: prefix,
      // Skills install a library globally, and then require it.
      NODE_PATH: joined(join(prefix, 'lib/node_modules'), env.NODE_PATH),
      // Outside a virtual environment, pip installs for the user when it cannot write to Python's own folder.
      PYTHONUSERBASE: prefix,
      PIP_BREAK_SYSTEM_PACKAGES: '1',
      PIP_ROOT_USER_ACTION: 'ignore',
      PYENV_HOOK_PATH: joined(pyenvHooksIn(settings), env.PYENV_HOOK_PATH),
      PIPX_HOME: join(prefix, 'pipx'),
      PIPX_BIN_DIR: programs,
      PIPX_MAN_DIR: join(prefix, 'share/man'),
      UV_TOOL_DIR: join(prefix, 'uv/tools'),
      UV_TOOL_BIN_DIR: programs,
      UV_PYTHON_INSTALL_DIR: join(prefix, 'uv/python'),
      UV_PYTHON_BIN_DIR: programs,
      CARGO_INSTALL_ROOT: prefix,
      GOBIN: programs,
    },
    setup: keepingUserPackages(prefix, userHome),
    path: joined(programs, env.PATH, ...userPythons.map(({ parentPath, name }) => join(parentPath, name))),
  }
}

/** Python has one folder for the user's packages. A `.pth` file in the new one adds the old one behind it. */
function keepingUserPackages(prefix: string, userHome: string): string[] {
  return USER_SITES.flatMap(({ pattern, inBase }) =>
    globSync(pattern, { cwd: userHome }).map((site) => {
      const version = /3\.\d+t?/.exec(site)?.[0] ?? ''
      const folder = join(prefix, inBase(version))
      const file = quoted(join(folder, `user-${version}.pth`))
      const isSameVersion = `sys.version.startswith('${version.replace('t', '')}.')`
      const line = `import site, sys; ${isSameVersion} and site.addsitedir(${JSON.stringify(join(userHome, site))})`
      return `[ -e ${file} ] || { mkdir -p ${quoted(folder)} && printf '%s\\n' ${quoted(line)} >${file}; }`
    }),
  )
}

/** pyenv follows each install by rewriting its own folder, and fails since it cannot. This hook starts pip first. */
function pyenvHooksIn(settings: string): string {
  const hooks = join(settings, 'pyenv')
  const file = join(hooks, 'exec/plain-pip.bash')
  const hook =
    'case "$*" in pip* | *" -m pip "*) PATH=$PYENV_BIN_PATH:$PATH exec "$PYENV_COMMAND_PATH" "${@:2}" ;; esac'
  if (!existsSync(file)) writeFileSync(file, hook, { fsync: false })
  return hooks
}

function joined(...folders: (string | undefined)[]): string {
  return folders.filter(Boolean).join(delimiter)
}
