import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'
import { method } from './method.ts'

export interface Backup {
  file: string
  bytes: number
  /** The repositories, by their paths in the home, whose commits hold one of the owner's keys. So the backup does too. */
  historiesWithKeys: string[]
  /** Some keys are in the app's keychain, so this process could not take them out of chats and files. */
  hasLockedKeys: boolean
}

export const HEALTH_AREAS = ['settings', 'provider', 'sandbox', 'database', 'agents', 'skills'] as const
export type HealthArea = (typeof HEALTH_AREAS)[number]

export interface Finding {
  area: HealthArea
  /** A `problem` keeps something from working; a `warning` does not. */
  status: 'ok' | 'warning' | 'problem'
  summary: Phrase
  /** The folder that it is about, where the summary does not name it. */
  subject?: string
  /** Where the summary does not already say what to do. */
  remedy?: Phrase
}

/** The name offered for a backup made at this local time. */
export function backupName(time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString()
  return `prentice-backup-${local.slice(0, 10)}-${local.slice(11, 19).replaceAll(':', '')}.zip`
}

const file = z.string().min(1)

export const systemMethods = {
  places: method(() => z.void()).returns<{ home: string; logs: string }>(),
  /** Checks one area, or all. It works however damaged the home is. */
  doctor: method(() => z.object({ area: z.enum(HEALTH_AREAS).optional() })).returns<Finding[]>(),
  /** Zips the whole home but its keys, while it is in use. */
  backup: method(() => z.object({ file, overwrite: z.boolean().default(false) })).returns<Backup>(),
  /** Closes this app, and replaces the home's data with a backup's. What it replaces is moved to `keptIn`. */
  restore: method(() => z.object({ file })).returns<{ keptIn: string }>(),
}

export interface SystemEvents {
  /** Another process wrote to this home, so anything read from it may be out of date. */
  'system.changedElsewhere': undefined
}
