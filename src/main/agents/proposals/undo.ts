import type { Role } from '../../../shared/contract/method.ts'
import { fail } from '../../../shared/errors.ts'
import { shorten } from '../../../shared/shorten.ts'
import type { Gate, AgentHead } from '../gate.ts'
import type { NewBlobs } from '../../git/objects.ts'
import { sameEntry, snapshotOf } from '../../git/trees.ts'
import { findVersion, positionOf, versionsAfter } from '../store/history.ts'
import { localisedIntent } from './draft.ts'
import { rebase } from './rebase.ts'
import type { Draft, ProposalRecord } from './record.ts'

export interface Reversal {
  kind: 'rollback' | 'undo'
  commit: string
  proposedBy: Role
  chatId?: string
  messageId?: number
}

const MAX_QUOTED_LENGTH = 120

/** A rollback makes the files what they were. An undo merges one change's reverse into what came since. */
export async function draftReversal(gate: Gate, agent: AgentHead, reversal: Reversal, added: NewBlobs): Promise<Draft> {
  const { kind, proposedBy, chatId, messageId } = reversal
  const { objects } = agent.repo
  const version = await findVersion(gate, agent, reversal.commit)
  const { commit, parent, summary } = version
  const files = await snapshotOf(objects, commit)
  const quoted = shorten(summary, MAX_QUOTED_LENGTH)
  const intent = await localisedIntent(gate, `gate.intents.${kind}`, { summary: quoted })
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

const REVERSALS_SINCE = `SELECT p.commit_id AS "commit", v.seq, p.record ->> 'kind' AS kind,
    target.commit_id AS target, target.seq AS targetSeq
  FROM agent_versions v JOIN proposals p ON p.commit_id = v.commit_id AND p.agent_id = v.agent_id
  JOIN agent_versions target ON target.agent_id = v.agent_id AND target.commit_id = p.record ->> '$.undoes.commit'
  WHERE v.agent_id = ? AND v.seq > ? ORDER BY v.seq DESC`

interface ReversalRow {
  commit: string
  seq: number
  kind: Reversal['kind']
  target: string
  targetSeq: number
}

/** Whether an applied change has been taken back: by an undo or a rollback that still stands, or by hand. */
export async function isUndone(gate: Gate, agent: AgentHead, { commit, deltas }: ProposalRecord): Promise<boolean> {
  const now = await Promise.all(deltas.map(({ path }) => agent.files.file(path)))
  if (deltas.every(({ after }, at) => sameEntry(after, now[at]))) return false
  if (deltas.every(({ before }, at) => sameEntry(before, now[at]))) return true
  const own = await positionOf(gate, agent, commit ?? '')
  if (own === undefined) return false

  // Newest first, so that a reversal which was itself taken back is known before it is reached.
  const undone = new Set<string | undefined>()
  let rolledBackTo = Number.POSITIVE_INFINITY
  for (const row of gate.sql<ReversalRow>(REVERSALS_SINCE).all(agent.repo.id, own)) {
    if (row.seq > rolledBackTo || undone.has(row.commit)) continue
    if (row.kind === 'rollback') rolledBackTo = row.targetSeq
    else undone.add(row.target)
  }
  return own > rolledBackTo || undone.has(commit)
}
