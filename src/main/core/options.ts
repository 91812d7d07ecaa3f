import type { Caller } from '../../shared/contract/method.ts'
import type { Keychain } from '../settings/keychain.ts'

export interface AppOptions {
  /** Where Prentice keeps its data. By default `$PRENTICE_HOME`, or else `~/.prentice`. */
  home?: string
  /** The folder that stands for `~` when looking for skills. */
  userHome?: string
  /** The working folder, whose skills are seen too. By default the current one. */
  cwd?: string
  /** The agent that `app.skills` looks through. */
  agent?: string
  env?: NodeJS.ProcessEnv
  /** Watch for changes that editors and other processes make. For programs that stay open. */
  watch?: boolean
  /** The system's locale, where the environment does not tell it. */
  locale?: string
  fetch?: typeof fetch
  /** Whether `fetch` sends a request for this address through a proxy. */
  isProxied?: (url: string) => Promise<boolean>
  keychain?: Keychain
  /** How approvals are recorded. */
  via?: Caller['via']
}
