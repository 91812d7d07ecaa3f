import type { Role } from '../../../shared/contract/method.ts'
import { fail } from '../../../shared/errors.ts'
import type { Gate, Settled } from '../gate.ts'
import type { NewBlobs } from '../../git/objects.ts'
import { sameEntry, snapshotOf } from '../../git/trees.ts'
import { findVersion, versionsAfter } from '../store/history.ts'
import { wordIntent } from './draft.ts'
import { rebase } from './rebase.ts'
import { type Draft, type ProposalRecord, selectRecords } from './record.ts'

export interface Reversal {
  kind: 'rollback' | 'undo'
  commit: string
  proposedBy: Role
  chatId?: string
  messageId?: number
}

const MAX_QUOTED_LENGTH = 120

/** A rollback makes the files what they were. An undo merges one change's reverse into what came since. */
export async function draftReversal(gate: Gate, agent: Settled, reversal: Reversal, added: NewBlobs): Promise<Draft> {
  const { kind, proposedBy, chatId, messageId } = reversal
  const { objects } = agent.repo
  const version = await findVersion(gate, agent, reversal.commit)
  const { commit, parent, summary } = version
  const files = await snapshotOf(objects, commit)
  const quoted = summary.length > MAX_QUOTED_LENGTH ? `${summary.slice(0, MAX_QUOTED_LENGTH)}…` : summary
  const intent = await wordIntent(gate, `gate.intents.${kind}`, { summary: quoted })
  const draft = { kind, intent, proposedBy, author: proposedBy, chatId, messageId }
  if (kind === 'rollback') {
    return {
      ...draft,
      deltas: await agent.files.diffTo(files),
      undoes: { commit, ...versionsAfter(gate, agent, commit) },
    }
  }
  if (!parent) throw fail('invalid', 'gate.errors.firstVersion')
  const reverse = await files.diffTo(await snapshotOf(objects, parent))
  const deltas = await rebase(reverse, agent.files, objects, added)
  return { ...draft, deltas, undoes: { commit, versions: [version], total: 1 } }
}

/** Whether an applied change has been taken back, by an undo that still stands or by a return to the files before it. */
export async function isUndone(gate: Gate, agent: Settled, { commit, deltas }: ProposalRecord): Promise<boolean> {
  const where =
    "agent_id = ? AND status = 'applied' AND record ->> 'kind' = 'undo' AND record ->> '$.undoes.commit' = ?"
  const now = await Promise.all(deltas.map(({ path }) => agent.files.file(path)))
  if (deltas.every(({ after }, at) => sameEntry(after, now[at]))) return false
  if (deltas.every(({ before }, at) => sameEntry(before, now[at]))) return true
  const undo = selectRecords(gate, `${where} ORDER BY rowid DESC LIMIT 1`, agent.repo.id, commit)[0]
  return undo !== undefined && !(await isUndone(gate, agent, undo))
}
