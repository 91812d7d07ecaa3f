import type { Core } from '../core/core.ts'

/** The system keychain, which only the desktop app has. */
export interface Keychain {
  encrypt(text: string): Promise<Uint8Array>
  decrypt(bytes: Uint8Array): Promise<string>
}

/** Provider keys and the secrets of skills and MCP servers. */
export interface Secrets {
  readonly storage: 'keychain' | 'file'
  names(): string[]
  get(name: string): Promise<string | undefined>
  set(name: string, value: string): Promise<void>
  delete(name: string): void
  /** Hides every secret that this process could know, for text that is about to be stored, shown or sent. */
  redact(text: string): string
}

export function createSecrets(_core: Core, _keychain: Keychain | undefined): Secrets {
  return { redact: (text: string) => text } as Secrets
}
