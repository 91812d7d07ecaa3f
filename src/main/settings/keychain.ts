// Apart from secrets.ts, since the library's public types name it and must not reach the database's.

/** The system keychain, which only the desktop app has. */
export interface Keychain {
  encrypt(text: string): Promise<Uint8Array>
  decrypt(bytes: Uint8Array): Promise<string>
}
