import type { RoutineKeeper } from '../agents/deps.ts'
import { routineNameOf } from '../agents/paths.ts'
import type { ProposalRecord } from '../agents/proposals/record.ts'
import type { Delta } from '../git/trees.ts'
import type { Database } from '../storage/database.ts'
import { createRoutineStore, type RoutineId, type Standing } from './store.ts'
import { localZone } from './zones.ts'

const REMEMBERED_TEXTS = 50

/** The standing of a routine whose text, by its hash, has just been approved. */
export function approving(routine: RoutineId, known: Standing | undefined, hash: string): Standing {
  return {
    agentId: routine.agentId,
    name: routine.name,
    approved: hash,
    approvedBefore: [...new Set([hash, ...(known?.approvedBefore ?? [])])].slice(0, REMEMBERED_TEXTS),
    zone: localZone(),
    approvedAt: Date.now(),
    doneUntil: known?.doneUntil ?? 0,
    failures: 0,
  }
}

/**
 * A routine's standing once a reviewed change to it is applied. The review approves a new routine, and a change to an
 * approved one. It does not approve what was imported, nor an edit of that, since the diff shows only the edit.
 */
export function standingAfter(
  { kind, imported }: Pick<ProposalRecord, 'kind' | 'imported'>,
  { before, after }: Delta,
  routine: RoutineId,
  known: Standing | undefined,
): Standing | undefined {
  const isReversal = kind === 'undo' || kind === 'rollback'
  const wasApproved = before !== undefined && before.oid === known?.approved
  const isApproved =
    after && !imported && (isReversal ? known?.approvedBefore.includes(after.oid) : !before || wasApproved)
  if (!isApproved) return known && { ...known, approved: undefined }
  const standing = approving(routine, known, after.oid)
  // What was called off must not run late because a rollback brings its file back.
  if (isReversal) return { ...standing, doneUntil: Math.max(standing.doneUntil, Date.now()), pausedBy: known?.pausedBy }
  return { ...standing, pausedBy: before && known?.pausedBy }
}

export function createRoutineKeeper(db: Database): RoutineKeeper {
  const store = createRoutineStore(db)
  return {
    applied(record) {
      for (const delta of record.deltas) {
        const name = routineNameOf(delta.path)
        const routine = name && { agentId: record.agentId, name }
        const standing = routine && standingAfter(record, delta, routine, store.standing(routine))
        if (standing) store.saveStanding(standing)
      }
    },
    forgetAgent: store.forgetAgent,
    isRunningIn: store.isRunningIn,
  }
}
