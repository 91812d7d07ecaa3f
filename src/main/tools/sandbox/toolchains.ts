import { existsSync, realpathSync } from 'node:fs'
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path'
import { packageRoot } from '../../base/entries.ts'
import { entriesIn } from '../../base/folders.ts'

/** On Linux, where all else is hidden. On macOS only the places that hold people's files are. */
export const SYSTEM_FOLDERS: readonly string[] = [
  ['/usr', '/etc', '/opt', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/proc', '/dev', '/sys'],
  ['/nix', '/gnu', '/snap', '/run/current-system', '/home/linuxbrew/.linuxbrew', '/var/cache/fontconfig'],
  ['/var/lib/dpkg', '/var/lib/rpm', '/var/lib/ca-certificates', '/var/lib/texmf', '/var/lib/gems'],
].flat()

/** What the system's folders hold that a command would see if Prentice ran as root. */
export const SYSTEM_SECRETS: readonly string[] = ['/etc/shadow', '/etc/shadow-', '/etc/ssl/private', '/etc/ssh']

/** Under `~`. Never the whole of `.local`, `.cargo` or `.m2`, which also hold keys. */
const USER_TOOLCHAINS = [
  ['.nvm', '.config/nvm', '.fnm', '.local/share/fnm', '.volta', '.nodenv', '.bun/bin', '.bun/install/global'],
  ['.deno/bin', '.local/share/pnpm', 'Library/pnpm', 'Library/Application Support/fnm', '.config/yarn/global'],
  ['.pyenv', '.local/share/uv/python', '.local/share/uv/tools', '.local/share/pipx', '.local/pipx', 'Library/Python'],
  ['.local/share/pypoetry/venv', '.local/bin', '.local/lib', '.conda/envs', '.pixi/bin', '.pixi/envs'],
  ['.rustup', '.cargo/bin', '.cargo/env', 'go/bin', 'sdk', '.goenv', '.rbenv', '.rvm', '.gem/ruby'],
  ['.local/share/gem/ruby', '.sdkman/candidates', '.jdks', '.jenv', '.ghcup', '.opam', '.swiftly', '.nix-profile'],
  ['.asdf', '.tool-versions', '.local/share/mise', '.fonts', '.local/share/fonts', 'Library/Fonts'],
].flat()

/** Each names a toolchain that is kept somewhere else, or the certificates that it needs. */
const TOOLCHAIN_VARIABLES = [
  ['NVM_DIR', 'FNM_DIR', 'VOLTA_HOME', 'PNPM_HOME', 'PYENV_ROOT', 'VIRTUAL_ENV', 'CONDA_PREFIX', 'UV_TOOL_DIR'],
  ['UV_PYTHON_INSTALL_DIR', 'RUSTUP_HOME', 'GOROOT', 'JAVA_HOME', 'ANDROID_HOME', 'RBENV_ROOT', 'ASDF_DATA_DIR'],
  ['MISE_DATA_DIR', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'],
].flat()

/** Beside a `bin` folder, one of these shows that the parent is a whole installation: conda, a venv, a JDK, Go. */
const INSTALLATION_MARKS = ['conda-meta', 'pyvenv.cfg', 'lib/jvm.cfg', 'pkg/tool']
const BESIDE_PROGRAMS = ['lib', 'lib64', 'libexec', 'include', 'share', 'Frameworks']

/** The user's programs and what they need to run, as the paths are written. Not all of them exist. */
export function toolchainPaths(env: NodeJS.ProcessEnv, userHome: string): string[] {
  return [
    ...USER_TOOLCHAINS.map((name) => join(userHome, name)),
    ...TOOLCHAIN_VARIABLES.map((name) => env[name] ?? ''),
    ...(env.PATH ?? '').split(delimiter).flatMap((folder) => installationOf(folder, userHome)),
    ...[join(userHome, '.local/bin'), join(userHome, 'bin'), '/usr/local/bin'].flatMap((folder) =>
      linkedFrom(folder, userHome),
    ),
  ].filter((path) => isAbsolute(path))
}

/** People install a program by linking to it from one of these folders. */
function linkedFrom(folder: string, userHome: string): string[] {
  return entriesIn(folder)
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join(folder, name))
    .filter((link) => existsSync(link))
    .flatMap((link) => {
      const programs = dirname(realpathSync(link))
      return basename(programs) === 'bin' ? [link, ...installationOf(programs, userHome)] : link
    })
}

/** What a code skill runs on: Prentice's code, and its Node or Electron. */
export function ownRuntimePaths(userHome: string): string[] {
  // Installed as a library, Prentice has its dependencies beside it.
  const installedIn = /^.*?\/node_modules(?=\/)/.exec(packageRoot) ?? []
  const code = ['out', 'src', 'resources', 'node_modules', 'package.json'].map((name) => join(packageRoot, name))
  return [...code, ...installedIn, process.execPath, ...installationOf(dirname(process.execPath), userHome)]
}

/** The parent of a folder of programs may be a project with keys in it, so as a rule only its usual parts count. */
function installationOf(programs: string, userHome: string): string[] {
  const prefix = dirname(programs)
  if (basename(programs) === '.bin' && basename(prefix) === 'node_modules') return [prefix]
  const isShared = prefix === userHome || prefix === join(userHome, '.local')
  if (isShared || !/^(s?bin|condabin|MacOS)$/.test(basename(programs))) return [programs]
  if (INSTALLATION_MARKS.some((name) => existsSync(join(prefix, name)))) return [prefix]
  return [programs, ...BESIDE_PROGRAMS.map((name) => join(prefix, name))]
}
