import type { RoutineState } from '../../shared/contract/routines.ts'
import { type Failure, fail, outcomeOf } from '../../shared/errors.ts'
import { routineNameOf, routinePathOf } from '../agents/paths.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import { createPacer } from '../base/slices.ts'
import { parseRoutine, type RoutineFile, timesOf } from './format.ts'
import type { RoutineId, Standing } from './store.ts'
import type { NextTime } from './timing.ts'
import { localZone } from './zones.ts'

/** A routine's file in one version of its agent. */
export interface Written extends RoutineId {
  hash: string
  file?: RoutineFile
  problem?: Failure
}

export type Readable = Written & { file: RoutineFile }

const byVersion = new WeakMap<AgentVersion, Promise<Map<string, Written>>>()

export async function readRoutine(version: AgentVersion, name: string): Promise<Written | undefined> {
  const path = routinePathOf(name)
  const hash = await version.idOf(path)
  if (!hash) return undefined
  const read = await outcomeOf(async () => parseRoutine((await version.read(path)) ?? '', path))
  return { agentId: version.id, name, hash, ...(read.ok ? { file: read.value } : { problem: read.failure }) }
}

async function readAll(version: AgentVersion): Promise<Map<string, Written>> {
  const all = new Map<string, Written>()
  const pace = createPacer()
  for (const name of (await version.list('routines')).flatMap((path) => routineNameOf(path) ?? [])) {
    const written = await readRoutine(version, name)
    if (written) all.set(name, written)
    await pace()
  }
  return all
}

/** By name. Each version is read once. */
export function routinesIn(version: AgentVersion): Promise<Map<string, Written>> {
  const reading = byVersion.get(version) ?? readAll(version)
  byVersion.set(version, reading)
  reading.catch(() => byVersion.delete(version))
  return reading
}

/** The routine, provided that it can be read and is still the text that the owner was shown. */
export function requireShown(written: Written | undefined, { name, hash }: { name: string; hash: string }): Readable {
  if (!written) throw fail('not-found', 'routines.errors.noSuchRoutine', { name })
  if (written.hash !== hash) throw fail('conflict', 'routines.errors.changedSinceShown', { name })
  if (!written.file) throw fail('invalid', 'routines.errors.broken', { name, cause: written.problem ?? '' })
  return { ...written, file: written.file }
}

export interface Timetable {
  zone: string
  next: NextTime
  /** Only later times are due. */
  after: number
}

/** For a routine that is not on: as it would be if it were turned on now. */
export function timetableOf({ file, hash }: Readable, standing: Standing | undefined): Timetable {
  const approved = standing?.approved === hash ? standing : undefined
  const zone = file.timezone ?? approved?.zone ?? localZone()
  const next = timesOf(file, zone)
  if (!approved || approved.pausedBy) return { zone, next, after: Date.now() }
  // A reminder whose one time passed during its review is better late than lost.
  return { zone, next, after: file.at ? approved.doneUntil : Math.max(approved.doneUntil, approved.approvedAt) }
}

export function stateOf({ hash }: Written, standing: Standing | undefined, { next, after }: Timetable): RoutineState {
  if (next(after) === undefined) return 'finished'
  if (standing?.approved !== hash) return 'off'
  return standing.pausedBy ? (standing.pausedBy === 'owner' ? 'paused' : 'failing') : 'on'
}
