import { existsSync } from 'node:fs'
import { DEFAULT_AGENT } from '../../../shared/contract/names.ts'
import { fail, PrenticeError } from '../../../shared/errors.ts'
import type { Gate, AgentHead } from '../gate.ts'
import { type Head, isRewriting, readHead } from '../../git/refs.ts'
import type { CachedRepository } from '../repository/repository.ts'
import { type Snapshot, snapshotOf } from '../../git/trees.ts'
import { agentIds, createAgentFolder, moveToTrash } from './folders.ts'
import { noSuchAgent } from './trash.ts'
import { unsandboxedRuns } from './unsandboxed-runs.ts'
import { rebuildIndex } from '../repository/checkout.ts'

interface Approved extends Head {
  step: string | null
}

function approvedHead(gate: Gate, agentId: string): Approved | undefined {
  return gate.sql<Approved>('SELECT commit_id AS "commit", ref, step FROM agent_heads WHERE agent_id = ?').get(agentId)
}

export function approve(gate: Gate, agentId: string, { commit, ref }: Head): void {
  gate.sql('REPLACE INTO agent_heads (agent_id, commit_id, ref) VALUES (?, ?, ?)').run(agentId, commit, ref)
}

/** The approved commit, if git's head is still on it and no commit is half written. It takes no lock. */
export function headIfUnchanged(gate: Gate, agentId: string): Head | undefined {
  const head = readHead(gate.repository(agentId).gitDir)
  const approved = approvedHead(gate, agentId)
  return approved && !approved.step && head?.commit === approved.commit && head.ref === approved.ref ? head : undefined
}

/** Holds the lock and gives `work` the agent, once it is reconciled. */
export function withAgent<Value>(
  gate: Gate,
  agentId: string,
  work: (agent: AgentHead) => Value | Promise<Value>,
): Promise<Value> {
  return gate.locked(async () => {
    const agent = await reconcile(gate, agentId)
    await agent.repo.cacheVersion(agent.commit)
    return work(agent)
  })
}

/**
 * Makes git's head and the approved commit agree. It finishes an interrupted commit, approves one that the owner made
 * with git, and resets one that a tool may have made. Needs the lock.
 */
export async function reconcile(gate: Gate, agentId: string): Promise<AgentHead> {
  const repo = gate.repository(agentId)
  if (!existsSync(repo.gitDir)) {
    if (agentId !== DEFAULT_AGENT) throw noSuchAgent(gate.deps.home, agentId)
    await createAgentFolder(gate, agentId, 'Prentice')
    approve(gate, agentId, readHead(repo.gitDir) as Head)
  }
  // Where the file system ignores case, another spelling would otherwise pass for a second, unknown agent.
  if (!approvedHead(gate, agentId) && !agentIds(gate).includes(agentId)) {
    throw noSuchAgent(gate.deps.home, agentId)
  }
  const step = approvedHead(gate, agentId)?.step
  if (step) await (await import('./journal.ts')).recoverCommit(gate, repo, step)

  const approved = approvedHead(gate, agentId)
  const head = readHead(repo.gitDir)
  const isOwners = (): boolean => unsandboxedRuns(gate).length === 0
  if (approved && (head?.commit === approved.commit || (isRewriting(repo.gitDir) && isOwners()))) {
    if (head?.commit === approved.commit && head.ref !== approved.ref) approve(gate, agentId, head)
    return {
      repo,
      ref: head?.ref ?? approved.ref,
      commit: approved.commit,
      files: await snapshotOf(repo.objects, approved.commit),
    }
  }

  const files = await filesIfIntact(repo, head)
  if (head && files && isOwners()) {
    approve(gate, agentId, head)
    if (approved) gate.deps.events.emit('agents.committed', { agentId, commit: head.commit })
    return { repo, ...head, files }
  }

  const approvedFiles = await filesIfIntact(repo, approved)
  if (approved && approvedFiles && !existsSync(`${repo.gitDir}/reftable`)) {
    const { writeHead, writeRef } = await import('../../git/library.ts')
    // The commit is kept, and what it left in the folder shows as edits to adopt or discard.
    if (head && files) await writeRef(repo.gitDir, `refs/prentice/unapproved/${head.commit}`, head.commit)
    await rebuildIndex(repo, approvedFiles)
    await writeHead(repo.gitDir, approved)
    gate.deps.log.info(`Agent ${agentId} was put back at ${approved.commit}; its head was ${head?.commit ?? 'damaged'}`)
    gate.deps.events.emit('agents.proposalsChanged', { agentId })
    return { repo, ref: approved.ref, commit: approved.commit, files: approvedFiles }
  }
  if (!files) throw fail('failed', 'gate.errors.repositoryDamaged', { folder: repo.dir })
  // This repository has no approved commit to go back to, and a tool may have made it.
  await moveToTrash(gate, agentId)
  return reconcile(gate, agentId)
}

async function filesIfIntact(repo: CachedRepository, head: Head | undefined): Promise<Snapshot | undefined> {
  try {
    if (head) await repo.stored.tree((await repo.stored.commit(head.commit)).tree)
    return head && (await snapshotOf(repo.objects, head.commit))
  } catch (error) {
    if (error instanceof PrenticeError) return undefined
    throw error
  }
}
