import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import type { AgentSummary } from '../../shared/contract/agents.ts'
import { DEFAULT_AGENT } from '../../shared/contract/names.ts'
import { fail } from '../../shared/errors.ts'
import { withConfig } from './formats/config.ts'
import type { Gate } from './gate.ts'
import { movePath } from '../git/files.ts'
import { readHead } from '../git/refs.ts'
import { freeName, summaryOf } from './listing.ts'
import { CONFIG } from './paths.ts'
import { localisedIntent } from './proposals/draft.ts'
import { commitSwitch } from './proposals/propose.ts'
import { agentIds, createAgentFolder, moveToTrash, placeDraft, withDraftFolder } from './store/folders.ts'
import { approve, reconcile, withAgent } from './store/heads.ts'
import { listTrash, noSuchAgent, trashOf } from './store/trash.ts'
import { completeRepository } from './repository/create.ts'
import { unusedName } from '../text/unused-name.ts'

const MAX_SLUG_LENGTH = 40

/**
 * Gives a free id to `place`, and approves the repository that it puts there. Chats and secrets go by id, so the id of
 * an agent in the trash, or of one whose chats outlived its folder, is free only for that agent, `restoring`.
 */
async function addAgent(
  gate: Gate,
  name: string,
  place: (id: string) => Promise<void> | void,
  restoring?: string,
): Promise<string> {
  const words = name
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu) ?? ['agent']
  const slug = words
    .join('-')
    .slice(0, MAX_SLUG_LENGTH)
    .replace(/\p{Cs}$/u, '')
  const wasUsed = (id: string): boolean =>
    listTrash(gate.deps.home).some(({ agentId }) => agentId === id) ||
    gate.sql('SELECT 1 FROM chats WHERE agent_id = ? LIMIT 1').get(id) !== undefined
  const isTaken = (id: string): boolean =>
    id === DEFAULT_AGENT ||
    /^(con|prn|aux|nul|com\d|lpt\d)$/.test(id) ||
    existsSync(gate.repository(id).dir) ||
    (id !== restoring && wasUsed(id))
  const added = await gate.locked(async () => {
    const id = unusedName(slug, isTaken)
    gate.deps.routines().forgetAgent(id)
    await place(id)
    const head = readHead(gate.repository(id).gitDir)
    if (head) approve(gate, id, head)
    return id
  })
  gate.deps.events.emit('agents.listChanged', {})
  return added
}

export async function createAgent(gate: Gate, wanted: string): Promise<AgentSummary> {
  const name = await freeName(gate, wanted)
  return summaryOf(gate, await addAgent(gate, name, (id) => createAgentFolder(gate, id, name)))
}

/** A new agent, whose repository `fill` makes in an empty folder. That may take long, so it does not hold the lock. */
export async function importAgent(
  gate: Gate,
  wanted: string,
  fill: (dir: string) => Promise<void>,
): Promise<AgentSummary> {
  const name = await freeName(gate, wanted)
  const id = await withDraftFolder(gate, async (draft) => {
    await fill(draft)
    return addAgent(gate, name, (free) => placeDraft(gate, free, draft))
  })
  const added = await summaryOf(gate, id)
  return added.name === name ? added : renameAgent(gate, id, name, 'setup')
}

export async function configure(
  gate: Gate,
  id: string,
  intent: string,
  values: object,
  approval?: 'setup',
): Promise<AgentSummary> {
  await commitSwitch(gate, id, { intent, path: CONFIG, rewrite: (text) => withConfig(text, values) }, approval)
  gate.deps.events.emit('agents.listChanged', {})
  return summaryOf(gate, id)
}

export async function renameAgent(gate: Gate, id: string, name: string, approval?: 'setup'): Promise<AgentSummary> {
  return configure(gate, id, await localisedIntent(gate, 'gate.intents.rename', { name }), { name }, approval)
}

export async function duplicateAgent(gate: Gate, agentId: string, name: string): Promise<AgentSummary> {
  const { repo, commit } = await withAgent(gate, agentId, (agent) => agent)
  // Hooks, settings and remotes stay behind: git would run or obey them.
  return importAgent(gate, name, async (dir) => {
    const filter = (path: string): boolean => existsSync(path) && path !== join(repo.gitDir, 'objects', 'info')
    for (const part of ['objects', 'shallow'])
      await cp(join(repo.gitDir, part), join(dir, '.git', part), { recursive: true, filter })
    await completeRepository(dir, commit)
  })
}

export function deleteAgent(gate: Gate, id: string): Promise<string> {
  if (id === DEFAULT_AGENT) throw fail('invalid', 'gate.errors.defaultAgentStays')
  return gate.locked(async () => {
    if (!agentIds(gate).includes(id)) throw noSuchAgent(gate.deps.home, id)
    // Restoring from the trash approves git's head, so a commit by a tool must be reset first.
    // A damaged agent can still be deleted.
    await reconcile(gate, id).catch((error: unknown) => gate.deps.log.error('Deleting a damaged agent', error))
    return moveToTrash(gate, id)
  })
}

export async function restoreAgent(gate: Gate, given: string): Promise<AgentSummary> {
  const found = listTrash(gate.deps.home).find((one) => one.trashId === given || one.agentId === given)
  if (!found) throw fail('not-found', 'gate.errors.notInTrash', { id: given })
  const { trashId } = found
  const id = await addAgent(
    gate,
    found.agentId,
    (free) => {
      movePath(join(trashOf(gate.deps.home), trashId), gate.repository(free).dir)
      gate.sql('UPDATE proposals SET agent_id = ? WHERE agent_id = ?').run(free, trashId)
    },
    found.agentId,
  )
  return summaryOf(gate, id)
}
