import { z } from 'zod'
import type { SecretList } from '../../shared/contract/settings.ts'
import { fail, tryOr } from '../../shared/errors.ts'
import { isDistinctive, redact } from '../text/redact.ts'
import type { SettingsDeps } from './deps.ts'
import { openJsonFile } from './json-file.ts'
import type { Keychain } from './keychain.ts'
import { isSignInName } from './sign-in-names.ts'

export interface SecretStore {
  names(): string[]
  /** Throws, for a secret that only the desktop app can decrypt, an error that names the variable to set instead. */
  get(name: string): Promise<string | undefined>
  set(name: string, value: string): Promise<void>
  delete(name: string): void
}

/** The named secrets of skills and MCP servers. */
export interface Secrets extends SecretStore {
  storage(): SecretList['storage']
  /** How many of the keys that the user entered are stored as they are. */
  countUnencrypted(): number
  /**
   * Kept apart, so that no skill can ask for one by name. Each is bound to the host of the address it was entered
   * for, so no edit or restore of the settings can send it elsewhere. Without an address, all are listed.
   */
  providerKeys(address?: string): SecretStore
  /** Hides every secret that this process could know, for text that is about to be stored, shown or sent. */
  redact(text: string): string
  /** Redacts text for a chat's model, and remembers if that hid anything. */
  redactFor(chatId: string, text: string): string
  hasRedactedFor(chatId: string): boolean
  /** A secret in the keychain can be hidden only once it has been read. One that cannot be read here is passed over. */
  unlock(): Promise<void>
  /** What `redact` hides wherever it stands, for work in another thread. */
  distinctiveValues(): Promise<string[]>
  /** Whether some keys need a keychain that this process lacks, so that it cannot look for them in any text. */
  hasLockedKeys(): boolean
  /**
   * Call before proposing a change that needs these secrets, since it throws if they cannot be saved. The function that
   * it returns keeps them apart, where nothing can read them until the proposal is applied.
   */
  prepareToHold(secrets: Map<string, string>): Promise<(proposalId: string) => void>
  /** Call when the proposal is applied. */
  storeHeld(proposalId: string): void
  /** Call when it is no longer waiting. */
  dropHeld(proposalId: string): void
}

const SECRET_VARIABLE = /^PRENTICE_(KEY|SECRET)_|(API_?KEY|ACCESS_KEY|SECRET_KEY|TOKEN|SECRET|PASSWORD)$/i
// Shorter values are placeholders such as "ollama", and hiding them would garble ordinary text.
const MIN_HIDDEN_LENGTH = { providers: 12, named: 4, environment: 12 }
const VARIABLE_PREFIX = { providers: 'PRENTICE_KEY_', named: 'PRENTICE_SECRET_' }

const entries = z
  .array(z.looseObject({ name: z.string(), value: z.string(), encrypted: z.boolean(), host: z.string().optional() }))
  .default([])
const secretsSchema = z.looseObject({
  providers: entries,
  named: entries,
  held: z.record(z.string(), entries).optional(),
})

type Entry = z.infer<typeof entries>[number]
type Section = keyof typeof VARIABLE_PREFIX

export function createSecrets(deps: SettingsDeps, systemKeychain: Keychain | undefined): Secrets {
  const { state = 'open' } = systemKeychain ?? {}
  const keychain = state === 'open' ? systemKeychain : undefined
  const file = openJsonFile(deps, deps.home.secrets, secretsSchema)
  const known = new Set<string>()
  let learned: unknown
  let unlocked: { stored: unknown; done: Promise<unknown> } | undefined

  const allKeys = (): Entry[] => [...file.get().providers, ...file.get().named]
  const enteredKeys = (): Entry[] => allKeys().filter(({ name }) => !isSignInName(name))

  const lockedOut = (): Error => fail('failed', 'system.keysIn.locked', { file: deps.home.secrets })

  function storage(): SecretList['storage'] {
    if (keychain) return 'keychain'
    // A keychain that holds keys has worked here before. Without any, the desktop may well have none.
    return state === 'closed' && enteredKeys().some(({ encrypted }) => encrypted) ? 'locked' : 'file'
  }

  function learn(source: keyof typeof MIN_HIDDEN_LENGTH, value: string): string {
    if (value.length >= MIN_HIDDEN_LENGTH[source]) known.add(value).add(JSON.stringify(value).slice(1, -1))
    return value
  }

  function learnStored(): void {
    try {
      const stored = file.get()
      if (stored === learned) return
      learned = stored
      for (const section of ['providers', 'named'] as const) {
        for (const { value, encrypted } of stored[section]) if (!encrypted) learn(section, value)
      }
    } catch {
      // The log is redacted too, and must work while the file is damaged.
    }
  }

  async function entryOf(name: string, value: string): Promise<Entry> {
    if (storage() === 'locked') throw lockedOut()
    const stored = keychain ? Buffer.from(await keychain.encrypt(value)).toString('base64') : value
    return { name, value: stored, encrypted: Boolean(keychain) }
  }

  // A damaged file must not stand in the way of every change to an agent.
  const heldFor = (proposalId: string) => tryOr(() => file.get().held?.[proposalId], undefined)

  function replace(section: Section, names: string[], added: Entry[] = []): void {
    file.update((stored) => ({ [section]: [...stored[section].filter(({ name }) => !names.includes(name)), ...added] }))
    deps.events.emit('settings.secretsChanged', undefined)
  }

  function openSection(section: Section, host?: string): SecretStore {
    const visible = (): Entry[] => file.get()[section].filter((entry) => !host || entry.host === host)

    return {
      names: () =>
        visible()
          .map(({ name }) => name)
          .sort(),
      async get(name) {
        const variable = VARIABLE_PREFIX[section] + name.toUpperCase().replace(/\W+/g, '_')
        const given = deps.env[variable]?.trim()
        if (given) return learn(section, given)
        const entry = visible().find((candidate) => candidate.name === name)
        if (!entry?.encrypted) return entry && learn(section, entry.value)
        if (!systemKeychain) throw fail('forbidden', 'system.secretInKeychain', { name, variable })
        if (state === 'closed') throw lockedOut()
        if (!keychain) throw fail('failed', 'system.secretUnreadable', { name })
        const value = await keychain.decrypt(Buffer.from(entry.value, 'base64')).catch(() => {
          throw fail('failed', 'system.secretUnreadable', { name })
        })
        return learn(section, value)
      },
      async set(name, value) {
        learn(section, value)
        replace(section, [name], [{ ...(await entryOf(name, value)), host }])
      },
      delete: (name) => replace(section, [name]),
    }
  }

  for (const [name, value] of Object.entries(deps.env)) {
    if (value && SECRET_VARIABLE.test(name)) learn('environment', value.trim())
  }

  const named = openSection('named')

  function hide(text: string): string {
    learnStored()
    return redact(text, known)
  }

  async function unlock(): Promise<void> {
    learnStored()
    if (!keychain || !learned) return
    if (unlocked?.stored !== learned) {
      const readAll = async (store: SecretStore): Promise<unknown> =>
        Promise.allSettled(store.names().map((name) => store.get(name)))
      unlocked = { stored: learned, done: Promise.allSettled([named, openSection('providers')].map(readAll)) }
    }
    await unlocked.done
  }

  return {
    ...named,
    storage,
    countUnencrypted: () => enteredKeys().filter(({ encrypted }) => !encrypted).length,
    providerKeys: (address) => openSection('providers', address && new URL(address).origin),
    redact: hide,
    redactFor(chatId, text) {
      const shown = hide(text)
      if (shown !== text) deps.db.prepare('INSERT OR IGNORE INTO redacted_chats VALUES (?)').run(chatId)
      return shown
    },
    hasRedactedFor: (chatId) => Boolean(deps.db.prepare('SELECT 1 FROM redacted_chats WHERE chat_id = ?').get(chatId)),
    unlock,
    async distinctiveValues() {
      await unlock()
      return [...known].filter(isDistinctive)
    },
    hasLockedKeys: () => !keychain && tryOr(() => allKeys().some(({ encrypted }) => encrypted), false),
    async prepareToHold(secrets) {
      const added = await Promise.all([...secrets].map(([name, value]) => entryOf(name, value)))
      return (proposalId) => {
        if (added.length > 0) file.update(({ held }) => ({ held: { ...held, [proposalId]: added } }))
      }
    },
    storeHeld(proposalId) {
      const added = heldFor(proposalId)
      if (!added) return
      const names = added.map(({ name }) => name)
      replace('named', names, added)
    },
    dropHeld(proposalId) {
      if (heldFor(proposalId)) file.update(({ held: { [proposalId]: _dropped, ...held } = {} }) => ({ held }))
    },
  }
}
