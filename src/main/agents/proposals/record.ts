import type { Analysis, Proposal } from '../../../shared/contract/agents.ts'
import type { Role } from '../../../shared/contract/method.ts'
import { type Failure, fail } from '../../../shared/errors.ts'
import type { Gate } from '../gate.ts'
import type { Entry, NewBlobs, Objects } from '../../git/objects.ts'
import type { Delta } from '../../git/trees.ts'
import { REJECTED_KEPT_DAYS } from '../limits.ts'

/** `before` is always the file in the proposal's base commit. */
export interface ProposedFile extends Delta {
  /** `base` is the file that the proposal was written against. */
  conflict?: { base?: Entry }
}

type DraftFields = 'kind' | 'intent' | 'impact' | 'proposedBy' | 'chatId' | 'messageId' | 'undoes'

/** A change before its analysis. */
export interface Draft extends Pick<Proposal, DraftFields> {
  deltas: ProposedFile[]
  /** Whose edit it is. That is the owner once the owner has edited it, whoever proposed it. */
  author: Role
  /** For an edit that is still on disk: the file or folder that it covers. */
  diskPath?: string
  /** It comes from another agent, so the routines in it stay off until each is turned on. */
  imported?: boolean
}

export interface Review extends Pick<Proposal, 'risk' | 'hash' | 'changes'> {
  analysis: Omit<Analysis, 'problems'>
  problems: Failure[]
}

/** What `proposals.record` holds, as JSON. Add optional fields only. */
export interface ProposalRecord
  extends Draft,
    Review,
    Omit<Proposal, keyof Draft | keyof Review | 'files' | 'diff_metadata' | 'onDisk'> {
  /** Why it was rejected, for the model. */
  rejection?: string
}

export function viewOf(record: ProposalRecord): Proposal {
  const { deltas, diskPath, problems, author: _author, imported: _imported, rejection: _rejection, ...shown } = record
  const total = (key: 'linesAdded' | 'linesRemoved'): number => shown.changes.reduce((sum, file) => sum + file[key], 0)
  return {
    ...shown,
    files: deltas.map(({ path }) => path),
    onDisk: diskPath !== undefined,
    analysis: { ...shown.analysis, problems },
    diff_metadata: {
      files_affected: deltas.length,
      lines_added: total('linesAdded'),
      lines_removed: total('linesRemoved'),
      risk_level: shown.risk,
      reversible: true,
      estimated_impact: shown.impact || shown.analysis.effects.map(({ text }) => text).join(' '),
    },
  }
}

export function findRecord(gate: Gate, id: string): ProposalRecord | undefined {
  return selectRecords(gate, 'id = ?', id)[0]
}

export function getRecord(gate: Gate, id: string): ProposalRecord {
  const record = findRecord(gate, id)
  if (!record) throw fail('not-found', 'gate.errors.noSuchProposal', { id })
  return record
}

export function pendingRecords(gate: Gate, agentId: string): ProposalRecord[] {
  return selectRecords(gate, "agent_id = ? AND status = 'pending' ORDER BY rowid", agentId)
}

export function countPending(gate: Gate, agentId: string): number {
  const query = "SELECT count(*) AS count FROM proposals WHERE agent_id = ? AND status = 'pending'"
  return gate.sql<{ count: number }>(query).get(agentId)?.count ?? 0
}

export function selectRecords(gate: Gate, where: string, ...values: unknown[]): ProposalRecord[] {
  const rows = gate.sql<{ agent_id: string; record: string }>(`SELECT agent_id, record FROM proposals WHERE ${where}`)
  return rows.all(...values).map((row) => ({ ...JSON.parse(row.record), agentId: row.agent_id }))
}

/** Stores the record and its new content, and drops content that it no longer needs. */
export function saveRecord(gate: Gate, record: ProposalRecord, added: NewBlobs = new Map()): ProposalRecord {
  const { id, agentId, status, intent, chatId, messageId, commit } = record
  const entries = record.deltas.flatMap(({ after, conflict }) => [after, conflict?.base])
  // Git holds what was applied.
  const needed = new Set(status === 'applied' ? [] : entries.flatMap((entry) => entry?.oid ?? []))
  gate.deps.db.transaction(() => {
    gate
      .sql(
        `INSERT INTO proposals (id, agent_id, status, intent, chat_id, message_id, commit_id, record)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET heard = heard AND status = excluded.status,
         status = excluded.status, intent = excluded.intent, commit_id = excluded.commit_id, record = excluded.record`,
      )
      .run(id, agentId, status, intent, chatId ?? null, messageId ?? null, commit ?? null, JSON.stringify(record))
    gate
      .sql('DELETE FROM proposal_blobs WHERE proposal_id = ? AND oid NOT IN (SELECT value FROM json_each(?))')
      .run(id, JSON.stringify([...needed]))
    for (const [oid, bytes] of added) {
      if (needed.has(oid)) gate.sql('INSERT OR IGNORE INTO proposal_blobs VALUES (?, ?, ?)').run(id, oid, bytes)
    }
  })()
  if (status !== 'pending') gate.deps.secrets.dropHeld(id)
  // Listeners may read the proposal, so they hear of it once any transaction around this one has ended.
  queueMicrotask(() => gate.deps.events.emit('agents.proposalsChanged', { agentId, proposalId: id }))
  return record
}

/** Drops the content of what was rejected long ago. The record stays, for the card in its chat. */
export function purgeOldRejections(gate: Gate): void {
  const where = "id IN (SELECT proposal_id FROM proposal_blobs) AND status = 'rejected' AND record ->> 'decidedAt' < ?"
  const cutoff = new Date(Date.now() - REJECTED_KEPT_DAYS * 24 * 3600_000).toISOString()
  for (const record of selectRecords(gate, where, cutoff)) saveRecord(gate, { ...record, deltas: [], changes: [] })
}

/** The repository's objects, and the proposal's own. */
export function objectsOf(gate: Gate, { id, agentId }: Pick<ProposalRecord, 'id' | 'agentId'>): Objects {
  const blob = gate.sql<{ bytes: Buffer }>('SELECT bytes FROM proposal_blobs WHERE proposal_id = ? AND oid = ?')
  const { objects } = gate.repository(agentId)
  return { ...objects, blob: async (oid) => blob.get(id, oid)?.bytes ?? objects.blob(oid) }
}

export function ownBlobs(gate: Gate, id: string): NewBlobs {
  const rows = gate.sql<{ oid: string; bytes: Buffer }>('SELECT oid, bytes FROM proposal_blobs WHERE proposal_id = ?')
  return new Map(rows.all(id).map(({ oid, bytes }) => [oid, bytes]))
}
