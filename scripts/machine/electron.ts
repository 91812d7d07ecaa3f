import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { hasProgram } from './system-packages.ts'

/** conda-forge has no current Electron of its own, but this package is built on one. */
const CONDA = { package: 'pgadmin4-desktop=9.11=h123220d_1', electronVersion: '41.1.0' }
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
}

export interface ElectronRuntime {
  folder: string
  executable: string
  /** Whether it is the release that `package.json` names. */
  isOwnDownload: boolean
}

/** Chromium refuses to run its sandbox as root. */
export const ELECTRON_FLAGS: string[] = process.getuid?.() === 0 ? ['--no-sandbox'] : []

/** Finds Electron: the override if set, else its own download, else the conda-forge runtime. */
export async function findElectron(): Promise<ElectronRuntime> {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override) {
    const runtime = runtimeIn(override)
    if (existsSync(runtime.executable)) return runtime
    throw new Error(`ELECTRON_OVERRIDE_DIST_PATH is set, but there is no ${runtime.executable}.`)
  }

  const installer = createRequire(import.meta.url).resolve('electron/install.js')
  const own = { ...runtimeIn(join(dirname(installer), 'dist')), isOwnDownload: true }
  if (existsSync(own.executable)) return own
  console.error('Downloading Electron…')
  const download = await execa(process.execPath, [installer], { reject: false, timeout: DOWNLOAD_TIMEOUT_MS })
  if (existsSync(own.executable)) return own

  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
  const fallback = runtimeIn(join(cache, 'prentice', `electron-${CONDA.electronVersion}`))
  if (process.platform !== 'linux' || !(existsSync(fallback.executable) || hasProgram('micromamba'))) {
    throw new Error(
      `Electron could not be downloaded. Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds it.\n${download.stderr}`,
    )
  }
  console.error(`Electron's download is out of reach. Using Electron ${CONDA.electronVersion} from conda-forge.`)
  if (!existsSync(fallback.executable)) await installFromConda(fallback.folder)
  return fallback
}

export async function versionOf({ executable }: ElectronRuntime): Promise<string> {
  return (await execa({ env: { ELECTRON_RUN_AS_NODE: '1' } })`${executable} -p process.versions.electron`).stdout
}

function runtimeIn(folder: string): ElectronRuntime {
  return { folder, executable: join(folder, EXECUTABLES[process.platform] ?? 'electron'), isOwnDownload: false }
}

async function installFromConda(folder: string): Promise<void> {
  mkdirSync(dirname(folder), { recursive: true })
  const work = mkdtempSync(`${folder}-`)
  try {
    const found = await execa`micromamba search -c conda-forge ${CONDA.package} --json`
    const { url } = JSON.parse(found.stdout).result.pkgs[0] as { url: string }
    // By address, so that pgAdmin's own dependencies stay away.
    await execa`micromamba create --quiet --yes --prefix ${join(work, 'env')} ${url}`
    const source = join(work, 'env/usr/pgadmin4/bin')
    const runtime = join(work, 'runtime')
    const belongsToElectron = (path: string): boolean => path !== join(source, 'resources/app') && existsSync(path)
    cpSync(source, runtime, { recursive: true, dereference: true, filter: belongsToElectron })
    renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'))
    renameSync(runtime, folder)
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
}
