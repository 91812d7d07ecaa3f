import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fail } from '../../../shared/errors.ts'
import { isLockedOnWindows } from '../../base/file-locks.ts'
import { resourcesDir } from '../../base/entries.ts'
import { defaultRulesText } from '../formats/default-rules.ts'
import { cacheFileOf, factsCacheFileOf, type Gate, isAgentId } from '../gate.ts'
import { movePath, removePath, unlessMissing } from '../../git/files.ts'
import { CONFIG, PERSONA, PRINCIPLES, PROTECTIONS } from '../paths.ts'
import { trashOf } from './trash.ts'

export function agentIds(gate: Gate): string[] {
  const { agents } = gate.deps.home
  const names = unlessMissing(() => readdirSync(agents)) ?? []
  return names.filter((id) => isAgentId(id) && existsSync(join(agents, id, '.git')))
}

/** An agent's folder is filled out of sight and then put in place, so that a crash leaves no half-made agent. */
export async function withDraftFolder<Value>(gate: Gate, work: (draft: string) => Promise<Value>): Promise<Value> {
  const draft = join(gate.deps.home.agents, `.new-${randomUUID()}`)
  try {
    return await work(draft)
  } finally {
    removePath(draft)
  }
}

export function placeDraft(gate: Gate, id: string, draft: string): void {
  const { dir } = gate.repository(id)
  if (!existsSync(dir)) return movePath(draft, dir)
  // Files that are already there are the user's, and will show as edits to adopt. `.git` sorts first, so goes last.
  for (const name of readdirSync(draft).sort().reverse()) {
    if (!existsSync(join(dir, name))) movePath(join(draft, name), join(dir, name))
  }
}

export function createAgentFolder(gate: Gate, id: string, name: string): Promise<void> {
  const language = gate.deps.language()
  const template = (file: string): string => readFileSync(join(resourcesDir, 'default-agent', language, file), 'utf8')
  const skills = { folders: [], disabled: [], pinned: [], preloaded: [] }
  const files = {
    [CONFIG]: `${JSON.stringify({ name, skills }, null, 2)}\n`,
    [PERSONA]: template(PERSONA),
    [PRINCIPLES]: template(PRINCIPLES),
    [PROTECTIONS]: defaultRulesText(language),
  }
  const subject = `chore(agent): ${language === 'zh' ? '创建智能体' : 'Create the agent'}`
  return withDraftFolder(gate, async (draft) => {
    await (await import('../repository/create.ts')).initRepository(draft, files, subject)
    placeDraft(gate, id, draft)
  })
}

/** Returns the folder's name in the trash. Its proposals go with it, under that name. */
export async function moveToTrash(gate: Gate, id: string): Promise<string> {
  const trashId = `${id}.${Date.now()}`
  mkdirSync(trashOf(gate.deps.home), { recursive: true })
  const { dir } = gate.repository(id)
  await gate.deps.stopWatching(id)
  try {
    movePath(dir, join(trashOf(gate.deps.home), trashId))
  } catch (error) {
    throw isLockedOnWindows(error) ? fail('conflict', 'gate.errors.folderInUse', { folder: dir }) : error
  }
  gate.deps.db.transaction(() => {
    gate.sql('UPDATE proposals SET agent_id = ? WHERE agent_id = ?').run(trashId, id)
    for (const table of ['agent_heads', 'agent_versions']) gate.sql(`DELETE FROM ${table} WHERE agent_id = ?`).run(id)
    gate.deps.routines().forgetAgent(id)
  })()
  removePath(cacheFileOf(gate.deps, id))
  removePath(factsCacheFileOf(gate.deps, id))
  gate.deps.events.emit('agents.listChanged', {})
  return trashId
}
