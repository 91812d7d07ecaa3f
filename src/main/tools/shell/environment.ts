import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { ToolsDeps } from '../deps.ts'
import { looksSecret } from '../../text/redact.ts'
import { runProcess, systemProgram } from './run-process.ts'

const LOGIN_SHELL_TIMEOUT_MS = 5000

const OURS = /^(PRENTICE_|OPENAI_|ELECTRON_)|_API_?KEY$/i

/** The user's variables without provider keys; with `all`, without anything that looks like a secret. */
export function scrubbed(deps: ToolsDeps, env: NodeJS.ProcessEnv, secrets: 'provider-keys' | 'all'): NodeJS.ProcessEnv {
  const isKept = ([name, value = '']: [string, string | undefined]): boolean =>
    !OURS.test(name) &&
    deps.secrets.redact(value) === value &&
    // Git refuses to run if one of its numbered settings is missing.
    (secrets === 'provider-keys' || name.startsWith('GIT_CONFIG_KEY_') || !looksSecret(name, value))
  return Object.fromEntries(Object.entries(env).filter(isKept))
}

/** The environment with the PATH of the user's terminal, which an app started from the Dock does not inherit. */
export async function userEnvironment({ env, cwd, userHome, log }: ToolsDeps): Promise<NodeJS.ProcessEnv> {
  const { SHELL: shell } = env
  if (cwd !== undefined || !shell || process.platform === 'win32') return env
  let printed = ''
  await runProcess({
    argv: [shell, '-ilc', 'echo; echo PRENTICE_PATH; printenv PATH'],
    cwd: userHome,
    env,
    timeoutMs: LOGIN_SHELL_TIMEOUT_MS,
    signal: new AbortController().signal,
    onStdout: (chunk) => void (printed += chunk.toString()),
    onStderr: () => {},
  }).catch((error: unknown) => log.error(`The login shell ${shell} did not start`, error))
  const login = /^PRENTICE_PATH\r?\n(.*)/m.exec(printed)?.[1] ?? ''
  const folders = new Set([login, env.PATH ?? ''].flatMap((path) => path.split(delimiter)).filter(Boolean))
  return { ...env, PATH: [...folders].join(delimiter) }
}

export interface Shell {
  name: 'bash' | 'sh' | 'PowerShell'
  argv(command: string): string[]
}

/** Bash wherever there is one, since skills are written for it. On Windows that is the one that comes with Git. */
export function shellOf(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): Shell {
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean)
  const candidates =
    platform === 'win32'
      ? [join(env.ProgramFiles ?? '', 'Git/cmd'), ...folders].map((folder) => join(folder, '../bin/bash.exe'))
      : ['/bin/bash', ...folders.map((folder) => join(folder, 'bash'))]
  const bash = candidates.find((path) => existsSync(path))
  if (bash) return { name: 'bash', argv: (command) => [bash, '-c', command] }
  if (platform !== 'win32') return { name: 'sh', argv: (command) => ['/bin/sh', '-c', command] }
  return {
    name: 'PowerShell',
    argv: (command) => [
      systemProgram('WindowsPowerShell/v1.0/powershell.exe'),
      '-NoProfile',
      '-NonInteractive',
      '-Command',
      `[Console]::OutputEncoding = [Text.Encoding]::UTF8; ${command}`,
    ],
  }
}
