import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { stringify } from 'yaml'
import type { Receipt } from '../../../shared/contract/agents.ts'
import { fail } from '../../../shared/errors.ts'
import type { Gate } from '../gate.ts'
import { checkout, type Replaceable } from '../repository/checkout.ts'
import { removePath, scratchOf, unlessMissing } from '../../git/files.ts'
import { type Batch, createBatch, writeRef } from '../../git/library.ts'
import { readHead } from '../../git/refs.ts'
import type { Repository } from '../repository/repository.ts'
import { APP_AUTHOR, overlay } from '../../git/objects.ts'
import { snapshotOf } from '../../git/trees.ts'
import { getRecord, ownBlobs, type ProposalRecord, saveRecord } from '../proposals/record.ts'

/**
 * One commit, as the journal holds it before anything is written. Objects, files, git's index and the receipt follow,
 * and each can be written again. Moving the branch comes last, and is the moment at which the commit counts.
 */
export interface JournalEntry {
  proposalId: string
  ref: string
  from: string
  to: string
  message: string
  paths: Replaceable[]
  receipt: Receipt
  receiptName: string
  unreviewed: boolean
}

/**
 * A file that exists while the journalled commit should still be made. On a full disk the journal may be impossible to
 * clear, but a file can always be removed, so a commit that was reported as failed is never finished later.
 */
const commitMarkerOf = (gate: Gate, agentId: string): string => join(gate.locksDir, `step-${agentId}`)

export function journal(gate: Gate, agentId: string, entry: JournalEntry | undefined): void {
  if (entry) writeFileSync(commitMarkerOf(gate, agentId), '')
  gate.sql('UPDATE agent_heads SET step = ? WHERE agent_id = ?').run(entry ? JSON.stringify(entry) : null, agentId)
}

/** Makes a proposal's commit in memory. The same proposal, message and time always make the same one. */
export async function prepareCommit(
  gate: Gate,
  repo: Repository,
  { id, baseCommit, deltas }: ProposalRecord,
  { message, time }: { message: string; time: Date },
): Promise<{ batch: Batch; commit: string }> {
  const batch = createBatch()
  for (const bytes of ownBlobs(gate, id).values()) await batch.addBlob(bytes)
  const tree = await (await snapshotOf(repo.objects, baseCommit)).changed(deltas, batch.addTree)
  return { batch, commit: await batch.addCommit({ tree, parents: [baseCommit], author: APP_AUTHOR, time, message }) }
}

/** Moves the branch, or else puts everything back and throws. */
export async function writeCommit(gate: Gate, repo: Repository, entry: JournalEntry, batch: Batch): Promise<void> {
  try {
    await batch.save(repo.gitDir)
    await checkout(repo, await snapshotOf(overlay(repo.objects, batch.held), entry.to), entry.paths)
    const receipt = join(gate.deps.home.runs, entry.receiptName)
    mkdirSync(dirname(receipt), { recursive: true })
    writeFileSync(receipt, stringify({ receipt: entry.receipt }, { version: '1.1', lineWidth: 0 }))
    const head = readHead(repo.gitDir)
    if (head?.commit !== entry.from || head.ref !== entry.ref) throw fail('conflict', 'gate.errors.headMoved')
    await writeRef(repo.gitDir, entry.ref, entry.to)
  } catch (error) {
    // If this fails too, the journal stays, and the next command recovers it.
    await abortCommit(gate, repo, entry).catch((cause: unknown) =>
      gate.deps.log.error('Aborting a commit failed', cause),
    )
    throw error
  }
}

async function abortCommit(gate: Gate, repo: Repository, entry: JournalEntry): Promise<void> {
  removePath(commitMarkerOf(gate, repo.id))
  const head = readHead(repo.gitDir)?.commit ?? entry.from
  unlessMissing(() => removePath(join(gate.deps.home.runs, entry.receiptName)))
  await checkout(repo, await snapshotOf(repo.objects, head), entry.paths)
  journal(gate, repo.id, undefined)
}

export function markCommitted(gate: Gate, repo: Repository, entry: JournalEntry): ProposalRecord {
  const { to: commit, receipt } = entry
  const receiptPath = join(gate.deps.home.runs, entry.receiptName)
  const applied = gate.deps.db
    .transaction(() => {
      gate.sql('UPDATE agent_heads SET commit_id = ?, step = NULL WHERE agent_id = ?').run(commit, repo.id)
      const record = getRecord(gate, entry.proposalId)
      if (!entry.unreviewed) gate.deps.routines().applied(record)
      const advice = record.advice.state === 'waiting' ? { state: 'none' as const } : record.advice
      const outcome = { commit, receipt, receiptPath, advice, decidedAt: receipt.timestamp, diskPath: undefined }
      return saveRecord(gate, { ...record, ...outcome, status: 'applied' })
    })
    .immediate()
  removePath(commitMarkerOf(gate, repo.id))
  const unreviewed = entry.unreviewed ? { unreviewed: applied.intent } : {}
  gate.deps.events.emit('agents.committed', { agentId: repo.id, commit, ...unreviewed })
  return applied
}

/** Recovers a commit whose process died. It was approved, so it is finished if it can be, and aborted otherwise. */
export async function recoverCommit(gate: Gate, repo: Repository, journalled: string): Promise<void> {
  const entry: JournalEntry = JSON.parse(journalled)
  removePath(scratchOf(repo.gitDir))
  const head = readHead(repo.gitDir)?.commit
  try {
    if (head === entry.from && existsSync(commitMarkerOf(gate, repo.id))) {
      const made = { message: entry.message, time: new Date(entry.receipt.timestamp) }
      const { batch } = await prepareCommit(gate, repo, getRecord(gate, entry.proposalId), made)
      await writeCommit(gate, repo, entry, batch)
    } else if (!(await buildsOn(repo, head, entry))) return await abortCommit(gate, repo, entry)
  } catch (error) {
    return gate.deps.log.error('An interrupted change could not be finished', error)
  }
  markCommitted(gate, repo, entry)
}

/** Whether the head is the journalled commit, or the owner has since committed on top of it. */
async function buildsOn(repo: Repository, head: string | undefined, { from, to }: JournalEntry): Promise<boolean> {
  const reached = new Set(head ? [head] : [])
  for (const commit of reached) {
    if (commit === to) return true
    if (commit !== from) for (const parent of (await repo.objects.commit(commit)).parents) reached.add(parent)
  }
  return false
}
