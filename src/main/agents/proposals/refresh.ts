import { fail, failureOf, PrenticeError } from '../../../shared/errors.ts'
import type { Gate, AgentHead } from '../gate.ts'
import type { NewBlobs } from '../../git/objects.ts'
import { withAgent } from '../store/heads.ts'
import { review } from './draft.ts'
import { syncDiskEdits } from './outside.ts'
import { rebase } from './rebase.ts'
import { purgeOldRejections, getRecord, objectsOf, type ProposalRecord, pendingRecords, saveRecord } from './record.ts'
import { draftReversal } from './undo.ts'

/** Brings a pending proposal up to the agent's last commit. */
export async function refresh(gate: Gate, agent: AgentHead, record: ProposalRecord): Promise<ProposalRecord> {
  if (record.status !== 'pending' || record.diskPath || record.baseCommit === agent.commit) return record
  const added: NewBlobs = new Map()
  try {
    const draft =
      record.kind === 'rollback' && record.undoes
        ? await draftReversal(gate, agent, { ...record, kind: 'rollback', commit: record.undoes.commit }, added)
        : { deltas: await rebase(record.deltas, agent.files, objectsOf(gate, record), added) }
    return saveRecord(gate, await review(gate, agent, { ...record, ...draft }, added), added)
  } catch (error) {
    // The owner rewrote history, and what the proposal was written against is gone. It can still be rejected.
    if (error instanceof PrenticeError) return { ...record, problems: [failureOf(error)] }
    throw error
  }
}

export function listPending(gate: Gate, agentId: string): Promise<ProposalRecord[]> {
  return withAgent(gate, agentId, async (agent) => {
    purgeOldRejections(gate)
    await syncDiskEdits(gate, agent)
    const records = []
    for (const record of pendingRecords(gate, agentId)) records.push(await refresh(gate, agent, record))
    return records.filter(({ status }) => status === 'pending')
  })
}

/** Holds the lock, and gives `work` the proposal as it stands against the agent and the disk now. */
export function withProposal<Value>(
  gate: Gate,
  id: string,
  work: (record: ProposalRecord, agent: AgentHead) => Value | Promise<Value>,
): Promise<Value> {
  return withAgent(gate, getRecord(gate, id).agentId, async (agent) => {
    if (getRecord(gate, id).diskPath) await syncDiskEdits(gate, agent)
    return work(await refresh(gate, agent, getRecord(gate, id)), agent)
  })
}

export async function latestRecord(gate: Gate, id: string): Promise<ProposalRecord> {
  const record = getRecord(gate, id)
  return record.status === 'pending' ? withProposal(gate, id, (fresh) => fresh) : record
}

export function assertPending({ status }: ProposalRecord): void {
  if (status === 'obsolete') throw fail('conflict', 'gate.errors.alreadyThere')
  if (status !== 'pending') throw fail('conflict', 'gate.errors.alreadyDecided')
}
