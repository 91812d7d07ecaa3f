import { safeStorage } from 'electron'
import type { Keychain, KeychainState } from '../settings/keychain.ts'

/** On Linux, Chromium asks the keychain once, so this holds until the app quits. */
export function keychainState(): KeychainState {
  // macOS and Windows always have one, and on macOS merely asking can raise a password prompt.
  if (process.platform !== 'linux') return 'open'
  // `basic_text` encrypts with a key that is the same on every machine.
  if (safeStorage.getSelectedStorageBackend() === 'basic_text') return 'absent'
  return safeStorage.isEncryptionAvailable() ? 'open' : 'closed'
}

// Electron 41 has only the synchronous calls, which 45 deprecates.
const hasAsyncCalls = (): boolean => typeof safeStorage.encryptStringAsync === 'function'

export const keychain: Omit<Keychain, 'state'> = {
  encrypt: async (text) => (hasAsyncCalls() ? safeStorage.encryptStringAsync(text) : safeStorage.encryptString(text)),
  async decrypt(bytes) {
    const encrypted = Buffer.from(bytes)
    if (!hasAsyncCalls()) return safeStorage.decryptString(encrypted)
    return (await safeStorage.decryptStringAsync(encrypted)).result
  },
}
