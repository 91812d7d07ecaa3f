import { fail, failureOf } from '../../../shared/errors.ts'
import { forgetInheritedSecrets } from './inherited-secrets.ts'
import type { Gate, AgentHead } from '../gate.ts'
import type { Replaceable } from '../repository/checkout.ts'
import { diskEdits } from '../repository/disk-edits.ts'
import { unfinishedWork } from '../../git/refs.ts'
import type { NewBlobs } from '../../git/objects.ts'
import { type Delta, sameEntry } from '../../git/trees.ts'
import { assertInsideAgent } from '../paths.ts'
import { extendHistory } from '../store/history.ts'
import { markCommitted, journal, prepareCommit, type JournalEntry, writeCommit } from '../store/journal.ts'
import { review } from './draft.ts'
import { captureEdits } from './outside.ts'
import { type Approval, commitMessage, receiptName, receiptOf } from './receipt.ts'
import { type ProposalRecord, pendingRecords, saveRecord } from './record.ts'

/** Commits an approved proposal that is up to date. Needs the lock. */
export async function commitProposal(
  gate: Gate,
  agent: AgentHead,
  record: ProposalRecord,
  approval: Approval,
): Promise<ProposalRecord> {
  const { repo } = agent
  const file = unfinishedWork(repo.gitDir)
  if (file)
    throw fail('conflict', file.endsWith('.lock') ? 'gate.errors.gitLocked' : 'gate.errors.gitBusy', {
      file,
      folder: repo.dir,
    })
  for (const { path } of record.deltas) assertInsideAgent(path)

  const wanted = new Map(record.deltas.map((delta) => [delta.path, delta]))
  const edits = await diskEdits(repo, agent.files, [...wanted.keys()])
  const isAdopted = ({ path, after }: Delta): boolean => wanted.has(path) && sameEntry(after, wanted.get(path)?.after)
  const asideBlobs: NewBlobs = new Map()
  const inTheWay = edits.filter((edit) => !isAdopted(edit))
  const aside = inTheWay.length > 0 ? await setAside(gate, agent, record, inTheWay, asideBlobs) : undefined

  const time = new Date()
  const message = commitMessage(gate, record, approval)
  const { batch, commit: to } = await prepareCommit(gate, repo, record, { message, time })
  const entry: JournalEntry = {
    proposalId: record.id,
    ref: agent.ref,
    from: agent.commit,
    to,
    message,
    paths: replaceable([...record.deltas, ...(aside?.deltas ?? [])], edits.filter(isAdopted)),
    receipt: receiptOf(gate, record, to, approval, time),
    receiptName: receiptName(gate, record.chatId, time),
    unreviewed: approval === 'switch' || approval === 'automatic',
  }
  try {
    gate.deps.db.transaction(() => {
      if (aside) saveRecord(gate, aside, asideBlobs)
      journal(gate, repo.id, entry)
    })()
    forgetInheritedSecrets(gate.deps, repo.dir, record)
    await writeCommit(gate, repo, entry, batch)
  } catch (error) {
    const { key, text } = failureOf(error)
    if (key === 'common.errors.diskFull') throw fail('failed', 'gate.errors.diskFull', { id: record.id })
    throw fail('failed', 'gate.errors.writeFailed', { cause: text.replace(/[^.]$/, '$&.'), id: record.id })
  }
  const applied = markCommitted(gate, repo, entry)
  await repo.cacheVersion(to, batch.held)
  await extendHistory(gate, agent, to).catch((error: unknown) => gate.deps.log.error('Indexing history failed', error))
  return applied
}

/** Edits that were already waiting keep their id, so that an open review of them follows them. */
async function setAside(
  gate: Gate,
  agent: AgentHead,
  applying: ProposalRecord,
  edits: Delta[],
  added: NewBlobs,
): Promise<ProposalRecord> {
  const paths = new Set(edits.map(({ path }) => path))
  const waiting = pendingRecords(gate, agent.repo.id).find(
    ({ id, diskPath, deltas }) =>
      diskPath && id !== applying.id && deltas.length > 0 && deltas.every(({ path }) => paths.has(path)),
  )
  const captured = await captureEdits(gate, agent, edits, added)
  return review(gate, agent, { ...waiting, ...captured, diskPath: undefined }, added)
}

/** A file that is being adopted is never replaced, even if the commit is aborted: it is the user's own copy. */
function replaceable(deltas: Delta[], adopted: Delta[]): Replaceable[] {
  const kept = new Set(adopted.map(({ path }) => path))
  return [...Map.groupBy(deltas, ({ path }) => path)].map(([path, group]) => [
    path,
    kept.has(path) ? [] : group.flatMap(({ before, after }) => [before, after].flatMap((entry) => entry?.oid ?? [])),
  ])
}
