import { z } from 'zod'
import { fail } from '../../shared/errors.ts'
import type { SettingsDeps } from './deps.ts'
import { openJsonFile } from './json-file.ts'

/** The system keychain, which only the desktop app has. */
export interface Keychain {
  encrypt(text: string): Promise<Uint8Array>
  decrypt(bytes: Uint8Array): Promise<string>
}

export interface SecretShelf {
  names(): string[]
  /** Throws, for a secret that only the desktop app can decrypt, an error that names the variable to set instead. */
  get(name: string): Promise<string | undefined>
  set(name: string, value: string): Promise<void>
  delete(name: string): void
}

/** The named secrets of skills and MCP servers. */
export interface Secrets extends SecretShelf {
  readonly storage: 'keychain' | 'file'
  /**
   * Kept apart, so that no skill can ask for one by name. Each is bound to the host of the address it was entered
   * for, so no edit or restore of the settings can send it elsewhere. Without an address, all are listed.
   */
  providerKeys(address?: string): SecretShelf
  /** Hides every secret that this process could know, for text that is about to be stored, shown or sent. */
  redact(text: string): string
}

const REDACTED = '[redacted]'
const SECRET_VARIABLE = /^PRENTICE_(KEY|SECRET)_|(API_?KEY|ACCESS_KEY|SECRET_KEY|TOKEN|SECRET|PASSWORD)$/i
// Shorter values are placeholders such as "ollama", and hiding them would garble ordinary text.
const MIN_HIDDEN_LENGTH = { providers: 12, named: 6, environment: 12 }
const VARIABLE_PREFIX = { providers: 'PRENTICE_KEY_', named: 'PRENTICE_SECRET_' }

const entries = z
  .array(z.looseObject({ name: z.string(), value: z.string(), encrypted: z.boolean(), host: z.string().optional() }))
  .default([])
const secretsSchema = z.looseObject({ providers: entries, named: entries })

type ShelfName = keyof typeof VARIABLE_PREFIX

export function createSecrets(deps: SettingsDeps, keychain: Keychain | undefined): Secrets {
  const file = openJsonFile(deps, deps.home.secrets, secretsSchema)
  const known = new Set<string>()
  let learned: unknown

  function learn(source: keyof typeof MIN_HIDDEN_LENGTH, value: string): string {
    if (value.length >= MIN_HIDDEN_LENGTH[source]) known.add(value).add(JSON.stringify(value).slice(1, -1))
    return value
  }

  function learnStored(): void {
    try {
      const stored = file.get()
      if (stored === learned) return
      learned = stored
      for (const shelf of ['providers', 'named'] as const) {
        for (const { value, encrypted } of stored[shelf]) if (!encrypted) learn(shelf, value)
      }
    } catch {
      // The log is redacted too, and must work while the file is damaged.
    }
  }

  function openShelf(shelf: ShelfName, host?: string): SecretShelf {
    const visible = (): z.infer<typeof entries> => file.get()[shelf].filter((entry) => !host || entry.host === host)
    function replace(name: string, ...added: z.infer<typeof entries>): void {
      file.update((stored) => ({ [shelf]: [...stored[shelf].filter((entry) => entry.name !== name), ...added] }))
      deps.events.emit('settings.secretsChanged', undefined)
    }
    return {
      names: () =>
        visible()
          .map(({ name }) => name)
          .sort(),
      async get(name) {
        const variable = VARIABLE_PREFIX[shelf] + name.toUpperCase().replace(/\W+/g, '_')
        const given = deps.env[variable]?.trim()
        if (given) return learn(shelf, given)
        const entry = visible().find((candidate) => candidate.name === name)
        if (!entry?.encrypted) return entry && learn(shelf, entry.value)
        if (!keychain) throw fail('forbidden', 'system.secretInKeychain', { name, variable })
        const value = await keychain.decrypt(Buffer.from(entry.value, 'base64')).catch(() => {
          throw fail('failed', 'system.secretUnreadable', { name })
        })
        return learn(shelf, value)
      },
      async set(name, value) {
        learn(shelf, value)
        const stored = keychain ? Buffer.from(await keychain.encrypt(value)).toString('base64') : value
        replace(name, { name, value: stored, encrypted: Boolean(keychain), host })
      },
      delete: (name) => replace(name),
    }
  }

  for (const [name, value] of Object.entries(deps.env)) {
    if (value && SECRET_VARIABLE.test(name)) learn('environment', value.trim())
  }

  return {
    ...openShelf('named'),
    storage: keychain ? 'keychain' : 'file',
    providerKeys: (address) => openShelf('providers', address && new URL(address).origin),
    redact(text) {
      learnStored()
      const longestFirst = [...known].sort((a, b) => b.length - a.length)
      return longestFirst.reduce((hidden, secret) => hidden.replaceAll(secret, REDACTED), text)
    },
  }
}
