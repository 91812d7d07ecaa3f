import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { PrenticeError } from '../../../shared/errors.ts'
import type { Gate } from '../gate.ts'
import { agentIds } from './folders.ts'
import { quietHead, settle } from './heads.ts'
import { tryLock } from '../../storage/process-lock.ts'
import { RUN_PREFIX, unsandboxedRuns } from './unsandboxed-runs.ts'

export async function whileUnsandboxed<Value>(gate: Gate, work: () => Promise<Value>): Promise<Value> {
  const release = await gate.locked(async () => {
    // What the owner committed up to now counts, so it is approved before the run is marked.
    await settleAll(gate)
    return tryLock(join(gate.locksDir, `${RUN_PREFIX}${randomUUID()}`), 0)
  })
  try {
    return await work()
  } finally {
    release?.()
    await gate.locked(() => settleAll(gate))
  }
}

/** Judges every agent's head while the marks of finished runs still stand, then removes them. Needs the lock. */
export async function settleAll(gate: Gate): Promise<void> {
  const finished = unsandboxedRuns(gate).filter((file) => {
    const release = tryLock(file, 0)
    release?.()
    return release
  })
  for (const agentId of agentIds(gate)) {
    try {
      if (!quietHead(gate, agentId)) await settle(gate, agentId)
    } catch (error) {
      // One damaged agent must not stop the others' tools. It reports itself when it is used.
      if (!(error instanceof PrenticeError)) throw error
    }
  }
  for (const file of finished) rmSync(file, { force: true })
}
