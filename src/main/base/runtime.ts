import type { Api } from '../../shared/contract/index.ts'
import type { Caller } from '../../shared/contract/method.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import type { EventBus } from './events.ts'
import type { Home } from './home.ts'
import type { Log } from './log.ts'

/** The surroundings of one running Prentice. Each part lists what it needs in its `deps.ts`. */
export interface Runtime {
  readonly home: Home
  /** The user's own home folder, `~`. */
  readonly userHome: string
  readonly env: NodeJS.ProcessEnv
  /** The folder that the process works in. The window has none: each chat has its own. */
  readonly cwd: string | undefined
  /** Whether the process stays open, and so should watch for outside changes. */
  readonly watching: boolean
  /** Honours the system proxy in the desktop app. */
  readonly fetch: typeof fetch
  /** Whether `fetch` sends a request for this address through the system proxy. */
  isProxied(url: string): Promise<boolean>
  /** For model servers only. */
  readonly modelFetch: typeof fetch
  readonly events: EventBus
  readonly log: Log
  /** The language that the user reads. */
  language(): Language
  /** The contract's methods, checked against this caller's role. */
  apiFor(caller: Caller): Api
  /** Closes the whole app. */
  close(): Promise<void>
  /** Aborted as closing begins. */
  readonly closing: AbortSignal
  /**
   * Runs at close, last registered first, while the database is still open. It is held until then, so work that comes
   * and goes uses `closing` instead.
   */
  onClose(release: () => void | Promise<void>): void
}
