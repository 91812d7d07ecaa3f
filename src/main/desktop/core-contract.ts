import type { Appearance } from '../../shared/contract/desktop.ts'
import type { AppEvent } from '../../shared/contract/index.ts'
import type { Outcome } from '../../shared/errors.ts'
import type { Keychain, KeychainState } from '../settings/keychain.ts'

/** What the core's process is started with, as JSON in its one argument. */
export interface CoreLaunch {
  home: string
  locale: string
  keychain: KeychainState
}

/** What Electron's main process asks of the core's process. */
export interface CoreCalls {
  call(domain: string, name: string, input: unknown): Promise<Outcome<unknown>>
  close(): Promise<void>
}

/** What the core's process asks of the main process, which alone has the window, the keychain and the proxy's rules. */
export interface MainCalls extends Omit<Keychain, 'state'> {
  forwardEvent(event: AppEvent): void
  applyAppearance(appearance: Appearance): void
  quit(): void
  isProxied(url: string): Promise<boolean>
}
