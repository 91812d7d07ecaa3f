import { readdirSync } from 'node:fs'
import type { Gate } from './gate.ts'
import { snapshotOf } from '../git/trees.ts'
import { diskEdits } from './repository/disk-edits.ts'
import { agentIds } from './store/folders.ts'

const POLL_MS = 1500

/**
 * Turns what editors, git and other processes do into events. Outside `skills/` an agent is a few files, so looking is
 * cheaper than watching; edits under `skills/` are reported when the skill watcher asks for them.
 */
export function watchAgents(gate: Gate): void {
  const { events, log } = gate.deps
  const seen = new Map<string, string>()
  const hasChanged = (key: string, value: string): boolean => {
    const before = seen.get(key)
    seen.set(key, value)
    return before !== undefined && before !== value
  }
  events.on('agents.committed', ({ agentId, commit }) => seen.set(`${agentId} commit`, commit))

  async function look(agentId: string): Promise<void> {
    const { commit } = await gate.deps.agents.current(agentId)
    if (hasChanged(`${agentId} commit`, commit)) events.emit('agents.committed', { agentId, commit })
    const repo = gate.repository(agentId)
    const files = await snapshotOf(repo.objects, commit)
    const names = [...readdirSync(repo.dir), ...(await files.children(files.root)).keys()]
    const edits = await diskEdits(
      repo,
      files,
      names.filter((name) => name !== 'skills' && name !== '.git'),
    )
    if (gate.deps.closing.aborted) return
    const waiting = gate
      .sql("SELECT id, record ->> 'hash', length(record) FROM proposals WHERE agent_id = ? AND status = 'pending'")
      .all(agentId)
    if (hasChanged(`${agentId} pending`, JSON.stringify([edits, waiting])))
      events.emit('agents.proposalsChanged', { agentId })
  }

  /** A fault that lasts is logged once, not at every look. */
  function report(what: string, error: unknown): void {
    if (seen.get(`${what} error`) !== String(error)) log.error(`Watching ${what} failed`, error)
    seen.set(`${what} error`, String(error))
  }

  async function lookAtAll(): Promise<void> {
    const ids = agentIds(gate)
    if (hasChanged('agents', ids.join())) events.emit('agents.listChanged', {})
    for (const id of ids) {
      if (gate.deps.closing.aborted) return
      await look(id).catch((error: unknown) => report(`the agent ${id}`, error))
    }
  }

  async function poll(): Promise<void> {
    if (gate.deps.closing.aborted) return
    await lookAtAll().catch((error: unknown) => report('the agents', error))
    setTimeout(() => void poll(), POLL_MS).unref()
  }
  // Not at once: a look goes through the agents' service, which is still being made.
  queueMicrotask(() => void poll())
}
