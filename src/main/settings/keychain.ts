// Apart from secrets.ts, since the library's public types name it and must not reach the database's.

/** `closed`: the desktop should have one, but it is locked or not running, and the two cannot be told apart. */
export type KeychainState = 'open' | 'closed' | 'absent'

/** The system keychain, which only the desktop app has. */
export interface Keychain {
  /** By default it is open. */
  state?: KeychainState
  encrypt(text: string): Promise<Uint8Array>
  decrypt(bytes: Uint8Array): Promise<string>
}
