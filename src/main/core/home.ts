import { join } from 'node:path'

/** Where everything is kept under `~/.prentice` or `$PRENTICE_HOME`. */
export interface Home {
  root: string
  settings: string
  database: string
  cache: string
  logs: string
  agents: string
  runs: string
  workspaces: string
}

export function homeAt(root: string): Home {
  return {
    root,
    settings: join(root, 'settings.json'),
    database: join(root, 'prentice.db'),
    cache: join(root, 'cache'),
    logs: join(root, 'logs'),
    agents: join(root, 'agents'),
    runs: join(root, 'runs'),
    workspaces: join(root, 'workspaces'),
  }
}
