import type { Api } from '../../shared/contract/index.ts'
import type { Caller } from '../../shared/contract/method.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import type { Agents } from '../agents/service.ts'
import type { Chats } from '../chat/service.ts'
import type { LocalApi } from '../http/service.ts'
import type { Models } from '../models/service.ts'
import type { Database } from '../storage/database.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Skills } from '../skills/service.ts'
import type { Tools } from '../tools/service.ts'
import type { EventBus } from '../base/events.ts'
import type { Home } from '../base/home.ts'
import type { Log } from '../base/log.ts'

/**
 * Everything one running Prentice consists of. A domain reaches another only through its `service.ts`.
 * Services are made on first use, so a command pays only for those it needs.
 */
export interface Core {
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
  /** For model servers only. It may offer only what `lightResponse` does. */
  readonly modelFetch: typeof fetch
  readonly db: Database
  readonly events: EventBus
  readonly log: Log
  readonly settings: SettingsStore
  readonly secrets: Secrets
  readonly agents: Agents
  readonly chats: Chats
  readonly localApi: LocalApi
  readonly models: Models
  readonly skills: Skills
  readonly tools: Tools
  /** The contract's methods, checked against this caller's role. */
  apiFor(caller: Caller): Api
  /** The language that the user reads. */
  language(): Language
  /** Aborted as closing begins. */
  readonly closing: AbortSignal
  /**
   * Runs at close, last registered first, while the database is still open. It is held until then, so work that comes
   * and goes uses `closing` instead.
   */
  onClose(release: () => void | Promise<void>): void
  close(): Promise<void>
}
