import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { PrenticeError } from '../../../shared/errors.ts'
import type { Gate } from '../gate.ts'
import { agentIds } from './folders.ts'
import { headIfUnchanged, reconcile } from './heads.ts'
import { tryLock } from '../../storage/process-lock.ts'
import { RUN_PREFIX, unsandboxedRuns } from './unsandboxed-runs.ts'

export async function whileUnsandboxed<Value>(gate: Gate, work: () => Promise<Value>): Promise<Value> {
  const release = await gate.locked(async () => {
    // Commits made during the run are not approved, so those that the owner made before it are approved first.
    await reconcileAll(gate)
    return tryLock(join(gate.locksDir, `${RUN_PREFIX}${randomUUID()}`), 0)
  })
  try {
    return await work()
  } finally {
    release?.()
    await gate.locked(() => reconcileAll(gate))
  }
}

/**
 * Reconciles every agent, then removes the marker files of finished runs. While a marker exists, a new commit counts as
 * the tool's. Needs the lock.
 */
export async function reconcileAll(gate: Gate): Promise<void> {
  const finished = unsandboxedRuns(gate).filter((file) => {
    const release = tryLock(file, 0)
    release?.()
    return release
  })
  for (const agentId of agentIds(gate)) {
    try {
      if (!headIfUnchanged(gate, agentId)) await reconcile(gate, agentId)
    } catch (error) {
      // One damaged agent must not stop the others' tools. Its error is shown when it is used.
      if (!(error instanceof PrenticeError)) throw error
    }
  }
  for (const file of finished) rmSync(file, { force: true })
}
