import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { entryPath, packageRoot } from '../main/base/entries.ts'
import { startModelServer } from './model-server.ts'

/** `npm test` builds first and runs the CLI that ships. A test file that is run alone takes it from the source. */
export const cliPath = process.env.PRENTICE_TEST_BUILT ? join(packageRoot, 'bin/prentice.js') : entryPath('cli')

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

/** A throw-away user: their home folder, Prentice's home inside it, a working folder and a scripted model. */
export async function createWorld() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'prentice-test-')))
  const userHome = join(root, 'user')
  const home = join(userHome, '.prentice')
  const cwd = join(root, 'project')
  for (const folder of [userHome, cwd]) mkdirSync(folder)
  const model = await startModelServer()
  const env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    HOME: userHome,
    USERPROFILE: userHome,
    PRENTICE_HOME: home,
    PRENTICE_CONTEXT_WINDOW: '128000',
    PRENTICE_RETRY_MS: '1',
    // Never look for model servers on the machine that runs the tests.
    PRENTICE_PROBE_URLS: '',
    ...model.env,
  }
  return {
    root,
    userHome,
    home,
    cwd,
    env,
    model,
    agentDir: join(home, 'agents', 'default'),
    /** Runs the real CLI. It does not throw on a failure: look at `exitCode`. */
    cli: (args: string[], options: { input?: string; env?: NodeJS.ProcessEnv } = {}) =>
      execa(process.execPath, [cliPath, ...args], {
        cwd,
        env: { ...env, ...options.env },
        extendEnv: false,
        input: options.input ?? '',
        reject: false,
      }),
    /** Runs real git as the owner would, in the default agent's folder unless told otherwise. */
    async git(args: string[], folder = join(home, 'agents', 'default')) {
      const identity = ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com']
      return (await execa('git', [...identity, ...args], { cwd: folder, env, extendEnv: false })).stdout
    },
    destroy() {
      model.close()
      rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

export type World = Awaited<ReturnType<typeof createWorld>>
