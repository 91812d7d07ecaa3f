import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { execa, execaSync } from 'execa'

/** A Debian package, and how to tell that the machine has what it brings. */
export interface SystemPackage {
  name: string
  isPresent(): boolean
}

export function hasProgram(name: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)))
}

const program = (name: string, file: string = name): SystemPackage => ({ name, isPresent: () => hasProgram(file) })

const library = (name: string, file: string): SystemPackage => ({
  name,
  isPresent: () => execaSync({ reject: false })`/sbin/ldconfig -p`.stdout?.includes(file) ?? false,
})

export const WINDOW_PACKAGES: SystemPackage[] = [
  library('libgtk-3-0', 'libgtk-3.so.0'),
  library('libnss3', 'libnss3.so'),
  // The library's own package is `libasound2` or `libasound2t64` by release, and Ubuntu 24.04 refuses the first name.
  library('libasound2-dev', 'libasound.so.2'),
  library('libgbm1', 'libgbm.so.1'),
]

export const DISPLAY_PACKAGES: SystemPackage[] = [
  program('xvfb', 'Xvfb'),
  {
    name: 'fonts-noto-cjk',
    isPresent: () => Boolean(execaSync({ reject: false })`fc-list :lang=zh`.stdout),
  },
]

export const TEST_PACKAGES: SystemPackage[] = [
  program('bubblewrap', 'bwrap'),
  program('socat'),
  program('git'),
  program('curl'),
  program('python3'),
  program('openssl'),
]

/** For the tests in e2e/linux, which run the app on a desktop of their own. */
export const DESKTOP_PACKAGES: SystemPackage[] = [
  program('xvfb', 'Xvfb'),
  program('xclip'),
  program('dbus-daemon'),
  program('gnome-keyring', 'gnome-keyring-daemon'),
  program('libnss3-tools', 'certutil'),
  library('libsecret-1-0', 'libsecret-1.so.0'),
  library('libnotify4', 'libnotify.so.4'),
]

/** On Linux, installs what is missing when root, and otherwise stops with the line to paste. */
export async function ensurePackages(packages: SystemPackage[]): Promise<void> {
  if (process.platform !== 'linux') return
  const missing = [...new Set(packages.filter(({ isPresent }) => !isPresent()).map(({ name }) => name))]
  if (missing.length === 0) return
  if (process.getuid?.() !== 0 || !hasProgram('apt-get')) {
    throw new Error(
      `System packages are missing. On Debian or Ubuntu, run:\nsudo apt-get install -y ${missing.join(' ')}`,
    )
  }
  console.error(`Installing ${missing.join(', ')}…`)
  const apt = execa({ env: { DEBIAN_FRONTEND: 'noninteractive' } })
  await apt`apt-get update`
  await apt`apt-get install -y --no-install-recommends ${missing}`
}
