import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Receipt } from '../../../shared/contract/agents.ts'
import { shorten } from '../../../shared/shorten.ts'
import type { Gate } from '../gate.ts'
import { areaOf } from '../review/risk.ts'
import { oneLine } from './draft.ts'
import { type ProposalRecord, viewOf } from './record.ts'

/**
 * Who let a change through. `switch` is the owner's own click, `setup` a part of adding an agent, and `automatic`
 * memory that may apply itself.
 */
export type Approval = 'owner' | 'member' | 'switch' | 'setup' | 'automatic'

const MAX_SUBJECT_LENGTH = 72

function scopeOf({ deltas }: ProposalRecord): string {
  const areas = new Set(deltas.map(({ path }) => areaOf(path)))
  const [only] = areas
  return areas.size === 1 && only && only !== 'other' ? only : 'agent'
}

/** Text from a user or a model appears only as one line after a label, so it can never pass for a git trailer. */
export function commitMessage(gate: Gate, record: ProposalRecord, approval: Approval): string {
  const type =
    record.kind === 'rollback' || record.kind === 'undo'
      ? 'revert'
      : ['switch', 'setup'].includes(approval)
        ? 'chore'
        : 'feat'
  const intent = oneLine(gate, record.intent)
  const subject = `${type}(${scopeOf(record)}): ${intent}`
  const isLong = subject.length > MAX_SUBJECT_LENGTH
  const body = [isLong && `Intent: ${intent}`, record.impact && `Impact: ${oneLine(gate, record.impact)}`]
  const trailers = [
    `Updated-by: ${record.proposedBy}`,
    `Risk-level: ${record.risk}`,
    `User-confirmed: ${approval !== 'automatic'}`,
    approval === 'member' && 'Approved-by: member',
  ]
  const title = isLong ? shorten(subject, MAX_SUBJECT_LENGTH - 1) : subject
  const paragraphs = [[title], body, trailers].map((lines) => lines.filter(Boolean).join('\n'))
  return paragraphs.filter(Boolean).join('\n\n')
}

export function receiptOf(gate: Gate, record: ProposalRecord, commit: string, approval: Approval, time: Date): Receipt {
  const { files, diff_metadata: size } = viewOf(record)
  const count = `${size.files_affected} ${size.files_affected === 1 ? 'file' : 'files'}`
  return {
    type: 'agent-update',
    timestamp: time.toISOString(),
    request: {
      user_intent: oneLine(gate, record.intent),
      update_type: record.kind === 'rollback' || record.kind === 'undo' ? record.kind : scopeOf(record),
      target_files: files,
    },
    changes: {
      files_modified: [...files],
      diff_summary: `${count} changed, +${size.lines_added} -${size.lines_removed}`,
      git_commit: commit,
      previous_commit: record.baseCommit,
    },
    metadata: { risk_level: record.risk, user_confirmed: approval !== 'automatic', rollback_available: true },
  }
}

/** Relative to `runs/`, where a run is a chat, or a day of changes made outside any. */
export function receiptName(gate: Gate, chatId: string | undefined, time: Date): string {
  // A chat's id is whatever its user typed.
  const run = chatId ?? `manual-${time.toISOString().slice(0, 10)}`
  const runId = /^[\w-]{1,80}$/.test(run) ? run : createHash('sha256').update(run).digest('hex').slice(0, 32)
  const name = `${runId}/receipts/update-${time.toISOString().replace(/[-:.]/g, '')}.yaml`
  return existsSync(join(gate.deps.home.runs, name)) ? receiptName(gate, chatId, new Date(time.getTime() + 1)) : name
}
