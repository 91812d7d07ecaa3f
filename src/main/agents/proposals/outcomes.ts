import type { Gate } from '../gate.ts'
import type { Agents } from '../service.ts'
import { type ProposalRecord, selectRecords } from './record.ts'

const UNHEARD = "chat_id = ? AND heard = 0 AND status != 'pending'"

export function deliverOutcomes(gate: Gate, ...[chatId, hear]: Parameters<Agents['deliverOutcomes']>): void {
  // Looked at first without the write lock, since this runs before every request.
  if (!gate.sql(`SELECT 1 FROM proposals WHERE ${UNHEARD}`).get(chatId)) return
  const deliver = gate.deps.db.transaction(() => {
    for (const record of selectRecords(gate, `${UNHEARD} ORDER BY rowid`, chatId)) {
      gate.sql('UPDATE proposals SET heard = 1 WHERE id = ?').run(record.id)
      hear({ proposalId: record.id, text: outcomeOf(record) })
    }
  })
  deliver.immediate()
}

function outcomeOf({ id, intent, status, commit, author, proposedBy, rejection }: ProposalRecord): string {
  const subject = `Proposal ${id} (${JSON.stringify(intent)})`
  if (status === 'obsolete') return `${subject} was not needed: you already have that content.`
  if (status === 'rejected') {
    return `${subject} was rejected, and nothing changed.${rejection ? ` The user said: ${rejection}` : ''} Do not propose it again unasked.`
  }
  const edited = author === proposedBy ? '' : ", with the owner's edits,"
  return `${subject} was applied${edited} as version ${commit?.slice(0, 7)}.`
}
