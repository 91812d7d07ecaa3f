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
export interface Step {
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
 * There while a step should go forward. On a full disk the journal may be impossible to clear, but a file can always
 * be removed, so a step that was reported as failed is never finished later.
 */
const goAheadOf = (gate: Gate, agentId: string): string => join(gate.locksDir, `step-${agentId}`)

export function journal(gate: Gate, agentId: string, step: Step | undefined): void {
  if (step) writeFileSync(goAheadOf(gate, agentId), '')
  gate.sql('UPDATE agent_heads SET step = ? WHERE agent_id = ?').run(step ? JSON.stringify(step) : null, agentId)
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
export async function takeStep(gate: Gate, repo: Repository, step: Step, batch: Batch): Promise<void> {
  try {
    await batch.save(repo.gitDir)
    await checkout(repo, await snapshotOf(overlay(repo.objects, batch.held), step.to), step.paths)
    const receipt = join(gate.deps.home.runs, step.receiptName)
    mkdirSync(dirname(receipt), { recursive: true })
    writeFileSync(receipt, stringify({ receipt: step.receipt }, { version: '1.1', lineWidth: 0 }))
    const head = readHead(repo.gitDir)
    if (head?.commit !== step.from || head.ref !== step.ref) throw fail('conflict', 'gate.errors.headMoved')
    await writeRef(repo.gitDir, step.ref, step.to)
  } catch (error) {
    // If this fails too, the journal stays, and the next command takes it up.
    await revertStep(gate, repo, step).catch((cause: unknown) => gate.deps.log.error('Reverting a step failed', cause))
    throw error
  }
}

async function revertStep(gate: Gate, repo: Repository, step: Step): Promise<void> {
  removePath(goAheadOf(gate, repo.id))
  const head = readHead(repo.gitDir)?.commit ?? step.from
  unlessMissing(() => removePath(join(gate.deps.home.runs, step.receiptName)))
  await checkout(repo, await snapshotOf(repo.objects, head), step.paths)
  journal(gate, repo.id, undefined)
}

export function finishStep(gate: Gate, repo: Repository, step: Step): ProposalRecord {
  const { to: commit, receipt } = step
  const receiptPath = join(gate.deps.home.runs, step.receiptName)
  const applied = gate.deps.db
    .transaction(() => {
      gate.sql('UPDATE agent_heads SET commit_id = ?, step = NULL WHERE agent_id = ?').run(commit, repo.id)
      const record = getRecord(gate, step.proposalId)
      const advice = record.advice.state === 'waiting' ? { state: 'none' as const } : record.advice
      const outcome = { commit, receipt, receiptPath, advice, decidedAt: receipt.timestamp, diskPath: undefined }
      return saveRecord(gate, { ...record, ...outcome, status: 'applied' })
    })
    .immediate()
  removePath(goAheadOf(gate, repo.id))
  const unreviewed = step.unreviewed ? { unreviewed: applied.intent } : {}
  gate.deps.events.emit('agents.committed', { agentId: repo.id, commit, ...unreviewed })
  return applied
}

/** Takes up a step whose process died. It was approved, so it is finished if it can be, and reverted otherwise. */
export async function recoverStep(gate: Gate, repo: Repository, journalled: string): Promise<void> {
  const step: Step = JSON.parse(journalled)
  removePath(scratchOf(repo.gitDir))
  const head = readHead(repo.gitDir)?.commit
  try {
    if (head === step.from && existsSync(goAheadOf(gate, repo.id))) {
      const made = { message: step.message, time: new Date(step.receipt.timestamp) }
      const { batch } = await prepareCommit(gate, repo, getRecord(gate, step.proposalId), made)
      await takeStep(gate, repo, step, batch)
    } else if (!(await buildsOn(repo, head, step))) return await revertStep(gate, repo, step)
  } catch (error) {
    return gate.deps.log.error('An interrupted change could not be finished', error)
  }
  finishStep(gate, repo, step)
}

/** Whether the head is the step's commit, or the owner has since committed on top of it. */
async function buildsOn(repo: Repository, head: string | undefined, { from, to }: Step): Promise<boolean> {
  const reached = new Set(head ? [head] : [])
  for (const commit of reached) {
    if (commit === to) return true
    if (commit !== from) for (const parent of (await repo.objects.commit(commit)).parents) reached.add(parent)
  }
  return false
}
