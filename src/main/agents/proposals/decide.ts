import type { Role } from '../../../shared/contract/method.ts'
import { fail, PrenticeError } from '../../../shared/errors.ts'
import { compareFiles } from '../../diff/file-diff.ts'
import type { Gate } from '../gate.ts'
import { REJECTED_KEPT_DAYS } from '../limits.ts'
import { secretsIn } from '../review/analyse.ts'
import { commitProposal } from './commit.ts'
import { oneLine } from './draft.ts'
import { stashDiskEdit } from './outside.ts'
import { objectsOf, type ProposalRecord, saveRecord } from './record.ts'
import { assertPending, refresh, withProposal } from './refresh.ts'

export function apply(
  gate: Gate,
  { id, hash, confirmHighRisk }: { id: string; hash: string; confirmHighRisk: boolean },
  role: Role,
): Promise<ProposalRecord> {
  return withProposal(gate, id, async (record, agent) => {
    await gate.deps.secrets.unlock()
    assertPending(record)
    if (role !== 'owner' && record.analysis.needsOwner) throw fail('forbidden', 'common.errors.ownerOnly')
    if (hash !== record.hash) throw fail('conflict', 'gate.errors.changedSinceShown')
    // This process may know secrets that the one which analysed the change did not.
    const fresh = record.kind === 'rollback' ? [] : record.deltas.filter(({ after }) => after)
    const problem = record.problems[0] ?? secretsIn(gate, await compareFiles(objectsOf(gate, record), fresh))[0]
    if (problem) throw new PrenticeError(problem)
    if (record.risk === 'high' && !confirmHighRisk) throw fail('conflict', 'gate.errors.needsSecondStep')
    gate.deps.secrets.storeHeld(id)
    return commitProposal(gate, agent, record, role === 'owner' ? 'owner' : 'member')
  })
}

export function reject(
  gate: Gate,
  { id, reason, hash }: { id: string; reason?: string; hash?: string },
  role: Role,
): Promise<ProposalRecord> {
  return withProposal(gate, id, (record, agent) => {
    assertPending(record)
    if (role !== 'owner' && record.proposedBy !== role) throw fail('forbidden', 'common.errors.ownerOnly')
    if (hash !== undefined && hash !== record.hash) throw fail('conflict', 'gate.errors.changedSinceShown')
    const rejection = reason && oneLine(gate, reason)
    const rejected: ProposalRecord = { ...record, status: 'rejected', rejection, decidedAt: new Date().toISOString() }
    if (!record.diskPath) return saveRecord(gate, rejected)
    // An edit that was too large to store would be lost for good.
    if (record.deltas.length === 0 && record.problems[0]) throw new PrenticeError(record.problems[0])
    return stashDiskEdit(gate, agent, { onDisk: record.deltas, record: rejected })
  })
}

export function recover(gate: Gate, id: string): Promise<ProposalRecord> {
  return withProposal(gate, id, (record, agent) => {
    if (record.status !== 'rejected') throw fail('conflict', 'gate.errors.notDiscarded')
    if (record.deltas.length === 0) throw fail('not-found', 'gate.errors.noLongerKept', { days: REJECTED_KEPT_DAYS })
    return refresh(
      gate,
      agent,
      saveRecord(gate, { ...record, status: 'pending', rejection: undefined, decidedAt: undefined }),
    )
  })
}
