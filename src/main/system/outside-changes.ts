import { watch } from 'node:fs'
import { basename } from 'node:path'
import type { SystemDeps } from './deps.ts'

const SETTLE_MS = 100
/** A commit shows only after its write has been flushed, which on a slow disk is well after the write's event. */
const SECOND_LOOK_MS = 1500

/** Announces what other processes write to the database, settings and keys. It sleeps until the system wakes it. */
export function watchOutsideChanges(deps: SystemDeps): void {
  const { home, events } = deps
  const readers = {
    // Unlike the file's time, this number ignores our own writes.
    database: () => deps.db.pragma('data_version', { simple: true }),
    settings: () => JSON.stringify(deps.settings.get()),
    secrets: () => JSON.stringify([deps.secrets.names(), deps.secrets.providerKeys().names()]),
  }
  type Part = keyof typeof readers
  const parts = Object.keys(readers) as Part[]

  function read(part: Part): unknown {
    try {
      return readers[part]()
    } catch {
      return 'damaged'
    }
  }

  const seen = new Map(parts.map((part) => [part, read(part)]))
  events.on('settings.changed', () => seen.set('settings', read('settings')))
  events.on('settings.secretsChanged', () => seen.set('secrets', read('secrets')))

  function look(): void {
    const changed = parts.filter((part) => seen.get(part) !== seen.set(part, read(part)).get(part))
    if (changed.includes('settings') && seen.get('settings') !== 'damaged')
      events.emit('settings.changed', deps.settings.get())
    if (changed.length) events.emit('system.changedElsewhere', undefined)
  }

  let firstLook: NodeJS.Timeout | undefined
  let secondLook: NodeJS.Timeout | undefined
  const watcher = watch(home.root, { persistent: false }, (_event, name) => {
    if (name && !parts.some((part) => name.startsWith(basename(home[part])))) return
    firstLook ??= setTimeout(() => {
      firstLook = undefined
      look()
    }, SETTLE_MS).unref()
    clearTimeout(secondLook)
    secondLook = setTimeout(look, SECOND_LOOK_MS).unref()
  }).on('error', (error) => deps.log.error('Watching the home failed', error))

  deps.onClose(() => {
    watcher.close()
    clearTimeout(firstLook)
    clearTimeout(secondLook)
  })
}
