import { watch } from 'node:fs'
import { basename } from 'node:path'
import { tryOr } from '../../shared/errors.ts'
import type { SystemDeps } from './deps.ts'

const SETTLE_MS = 100
/** A transaction is visible only once it is flushed, which on a slow disk is well after the file's change event. */
const RECHECK_MS = 1500

/**
 * Emits events for what other processes write to the database, settings and keys. It watches the files, and never
 * polls.
 */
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
    return tryOr(() => readers[part](), 'damaged')
  }

  // The files are first read when they change, which keeps that off the window's launch.
  const seen = new Map<Part, unknown>([['database', read('database')]])
  const touched = new Set<Part>()
  events.on('settings.changed', () => seen.set('settings', read('settings')))
  events.on('settings.secretsChanged', () => seen.set('secrets', read('secrets')))

  function check(): void {
    const before = new Map(seen)
    for (const part of touched) seen.set(part, read(part))
    const changed = parts.filter((part) => seen.get(part) !== before.get(part))
    if (changed.includes('settings') && seen.get('settings') !== 'damaged')
      events.emit('settings.changed', deps.settings.get())
    if (changed.length) events.emit('system.changedElsewhere', undefined)
  }

  let firstCheck: NodeJS.Timeout | undefined
  let secondCheck: NodeJS.Timeout | undefined
  const watcher = watch(home.root, { persistent: false }, (_event, name) => {
    const named = parts.filter((part) => !name || name.startsWith(basename(home[part])))
    if (named.length === 0) return
    for (const part of named) touched.add(part)
    firstCheck ??= setTimeout(() => {
      firstCheck = undefined
      check()
    }, SETTLE_MS).unref()
    clearTimeout(secondCheck)
    secondCheck = setTimeout(check, RECHECK_MS).unref()
  }).on('error', (error) => deps.log.error('Watching the home failed', error))

  deps.onClose(() => {
    watcher.close()
    clearTimeout(firstCheck)
    clearTimeout(secondCheck)
  })
}
