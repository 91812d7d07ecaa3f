import { join, resolve } from 'node:path'

/** Where everything is kept under `~/.prentice` or `$PRENTICE_HOME`. */
export interface Home {
  root: string
  settings: string
  secrets: string
  database: string
  cache: string
  /** Node's compile cache. It is code, so it lies here, where sandboxed commands cannot write, and not in `/tmp`. */
  compileCache: string
  logs: string
  /** Electron's own data and the window's size, which belong to this machine. */
  desktop: string
  /** Downloads for the built-in engine. */
  models: string
  agents: string
  runs: string
  workspaces: string
  /** Copies of the user's files, for Undo. */
  checkpoints: string
}

export function homeAt(root: string): Home {
  return {
    root,
    settings: join(root, 'settings.json'),
    secrets: join(root, 'secrets.json'),
    database: join(root, 'prentice.db'),
    cache: join(root, 'cache'),
    compileCache: join(root, 'cache', 'compiled'),
    logs: join(root, 'logs'),
    desktop: join(root, 'desktop'),
    models: join(root, 'models'),
    agents: join(root, 'agents'),
    runs: join(root, 'runs'),
    workspaces: join(root, 'workspaces'),
    checkpoints: join(root, 'checkpoints'),
  }
}

export function defaultHomeRoot(env: NodeJS.ProcessEnv, userHome: string): string {
  return resolve(env.PRENTICE_HOME || join(userHome, '.prentice'))
}
