import { safeStorage } from 'electron'
import type { Keychain } from '../settings/keychain.ts'

export function hasKeychain(): boolean {
  // macOS and Windows always have one, and on macOS merely asking can raise a password prompt.
  if (process.platform !== 'linux') return true
  // `basic_text` encrypts with a key that is the same on every machine.
  return safeStorage.isEncryptionAvailable() && safeStorage.getSelectedStorageBackend() !== 'basic_text'
}

// Electron 41 has only the synchronous calls, which 45 deprecates.
const hasAsyncCalls = (): boolean => typeof safeStorage.encryptStringAsync === 'function'

export const keychain: Keychain = {
  encrypt: async (text) => (hasAsyncCalls() ? safeStorage.encryptStringAsync(text) : safeStorage.encryptString(text)),
  async decrypt(bytes) {
    const encrypted = Buffer.from(bytes)
    if (!hasAsyncCalls()) return safeStorage.decryptString(encrypted)
    return (await safeStorage.decryptStringAsync(encrypted)).result
  },
}
